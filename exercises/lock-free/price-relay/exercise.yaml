format: 1
title: News that arrives before the fact
task: schedule
form: kernel
fails_with: [wrong-result]
cases:
  - {name: one new price, blocks: 3}
goals:
  - measure: block_handovers
    at_least: 1
    message: No block acquires what another has released. The till must learn of the new price through the sign.
story: |
  "The manager changes a price. The clerk sees the new price and puts up a sign. The till sees the sign
  and charges the price. Every access is atomic, yet a customer once paid the old price after the sign
  was up."

  Make the till charge the old price. Then fix the kernel.
hints:
  - |
    No order of the steps alone does it. When you step a load, look at which values it is allowed to
    return.
  - |
    A relaxed load may return an older value than another thread has already seen. The till saw the
    sign, but that tells it nothing about `price`.
  - |
    Make what the clerk has seen happen before what the till does. That takes a memory order on both
    operations on the sign.
debrief: |
  Atomics never race, but relaxed ones promise an order only for each variable alone. The till could see
  the new `sign` and still the old `price`.

  With a release and an acquire on the sign, the clerk's load of the price happens before the till's
  load. A later load of one variable can never return an older value than an earlier load did, so the
  till sees the new price, although the clerk did not write it. The operations on `price` can stay
  relaxed.

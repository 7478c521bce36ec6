format: 1
title: Orders for nothing
form: kernel
fails_with: [global-race]
cause: signal-before-access
cases:
  - {name: two customers, customers: 2}
  - name: nine customers
    customers: 9
    goals:
      - measure: block_handovers
        at_least: 1
        message: The cashier acquires nothing that a customer has released. The orders must reach it through the queue.
story: |
  "Many blocks put orders in a queue, and one block adds them up as they come. It has a fence on each
  side, as the book says. Under load, the bill is sometimes too low, and the queue holds an order that
  was never charged."
hints:
  - |
    What does the cashier conclude when it sees that `tail` has grown? What has the customer done by
    then?
  - |
    `tail` counts the slots that are *reserved*, not the slots that are *filled*. Customers can also
    finish in another order than they reserved in.
  - |
    Give each slot a signal of its own, raised after the order is written. The cashier waits for that
    signal. `spare` has a word for each slot.
debrief: |
  One atomic cannot both reserve a slot and announce it: the reservation must come before the write, and
  the announcement after it. The fences were there, but the signal came before the data.

  A second counter of filled slots is not enough either. It says *how many* are filled, but not *which*:
  slot 1 can be filled while slot 0 is still empty. Either each slot has its own flag, or customers
  advance the second counter strictly in slot order.

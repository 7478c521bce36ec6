format: 1
title: The first day of refunds
form: kernel
fails_with: [deadlock]
cause: lock-order-cycle
cases:
  - {name: two transfers between two accounts, transfers: 2, accounts: 2}
  - name: 70 transfers among 23 accounts
    transfers: 70
    accounts: 23
    goals:
      - measure: atomic_words
        at_least: 12
        message: Unrelated transfers now wait for the same lock. Keep one for each account.
      - measure: threads_on_busiest_word
        at_most: 30
        message: Too many transfers use one and the same lock. Unrelated transfers must not wait for each other.
      - measure: reading_threads
        at_least: 60
        message: Too few threads read the input. Keep one for each transfer.
  - {name: nine transfers among three accounts, transfers: 9, accounts: 3}
story: |
  "This moves money between accounts. It ran all through the payroll, where the company pays its staff.
  On the first day of refunds, when the staff also paid the company, it never finished."
hints:
  - |
    One thread moves money from account 0 to account 1, and another from 1 to 0. Run them in turn, one
    line each.
  - |
    Each thread holds one lock and waits for the other's. A deadlock needs such a cycle, and no cycle
    can form if all threads take locks in the same order.
  - |
    Which lock you take first does not have to depend on who pays. The accounts have numbers, and all
    threads agree on which of two numbers is smaller.
debrief: |
  If every thread takes the lower-numbered lock first, it only ever waits for a lock higher than those
  it holds. Along any chain of waits the numbers rise, so the chain cannot be a cycle.

  Taking the payee first is the same bug. A pause between the two locks makes the hang more likely, not
  less. One lock for the whole bank is safe, but makes every transfer wait for every other.

  Releasing the first lock when the second is busy also breaks the cycle. But two threads that do so in
  step can retry for ever, which is called *livelock*.

  You can also avoid holding two locks at all: subtract under one and add under the other, or use two
  atomics. The balances end up the same, but for a moment the money is in neither account. Whether that
  matters depends on who else reads them.

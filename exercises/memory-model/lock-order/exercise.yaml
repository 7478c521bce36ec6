format: 1
title: Two locks, two orders
form: kernel
fails_with: [deadlock]
cases:
  - {name: two transfers between two accounts, transfers: 2, accounts: 2}
  - name: 70 transfers among 23 accounts
    transfers: 70
    accounts: 23
    goals:
      - measure: atomic_words
        at_least: 12
        message: Unrelated transfers now queue for the same lock. Keep one for each account.
      - measure: reading_threads
        at_least: 60
        message: A few threads now do all the work. Keep one for each transfer.
  - {name: nine transfers among three accounts, transfers: 9, accounts: 3}
story: |
  "The locks have their fences, and each transfer holds both of its accounts. It ran all through the
  payroll, where the money flows one way. On the first day of refunds it hung."
hints:
  - |
    One thread moves money from account 0 to account 1, and another from 1 to 0. Which lock does each
    hold, and which is it waiting for?
  - |
    A deadlock needs a ring of threads, each holding one lock and waiting for the next. A ring cannot
    form if all threads climb the same ladder.
  - |
    Which lock you take first does not have to depend on who pays. The accounts have numbers, and all
    threads agree on which of two numbers is smaller.
debrief: |
  If everyone takes the lower-numbered lock first, a thread only ever waits for a lock higher than all
  it holds. Follow the waits and the numbers rise, so they cannot come back round.

  Taking the payee first is the same fault in a mirror. A pause between the two locks makes the hang
  more likely, not less. One lock for the whole bank is safe, and makes every transfer wait for every
  other.

  Letting go of the first lock when the second is busy also breaks the ring. But two threads that do so
  in step can try again for ever, so each has to pause for a different time.

  You can also avoid holding two locks at all: debit under one, then credit under the other, or just use
  two `atomicAdd` calls. The balances end up the same, but for a moment the money is in neither account.
  Whether that matters depends on who else is looking.

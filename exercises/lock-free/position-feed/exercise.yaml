format: 1
title: A position where the robot never was
form: kernel
fails_with: [wrong-result]
cases:
  - {name: one move and one reader, moves: 1, readers: 1}
  - {name: three moves and two readers, moves: 3, readers: 2}
goals:
  - measure: threads_on_busiest_word
    at_most: 1
    message: Readers now write to memory that the writer uses, so they can hold it up. Readers may only read.
story: |
  "One block publishes the robot's position, and others read it. The writer must never wait, so we use a
  version number, and a reader tries again if it has changed. The log now and then shows a position with
  the new x and the old y."
hints:
  - |
    Stop the writer between any two of its stores, and let a reader run from start to end. Which of
    those places fool the reader?
  - |
    An odd version means that a write is in progress, and it can stay the same during a whole read.
    Also, all these accesses are relaxed, so they can be seen in another order than they are written in.
  - |
    Reject odd versions. Then keep the coordinates between the two version accesses, in the writer and
    in the reader. That takes a fence or an ordered operation at four places.
debrief: |
  This is a *sequence lock*. A reader's copy is good only if the version was even and did not change.

  The order matters at all four edges. If the reader saw the final version first, it must see the new
  coordinates: a release before that store, and an acquire after that load. If it saw any new
  coordinate, it must then see at least the odd version: a fence after the writer's first store, and one
  before the reader's second load.

  The coordinates are atomic because readers do overlap the writer. With plain accesses that would be a
  data race, even though the copy is thrown away.

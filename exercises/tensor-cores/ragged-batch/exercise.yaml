format: 1
title: A batch of 21 tokens
form: kernel
fails_with: [warp-mask]
cause: matrix-needs-whole-warp
cases:
  - name: 21 tokens
    count: 21
    goals:
      - measure: matrix_products
        at_least: 2
        message: Too few products run on the tensor cores. Keep multiplying the tiles there.
  - {name: 32 tokens, count: 32}
  - {name: three tokens, count: 3}
goals:
  - measure: barriers
    at_most: 0
    message: A block barrier makes the warps wait for each other. They share nothing, so each must be free to run alone.
story: |
  "In training, a batch always had 16 or 32 tokens, and this kernel never failed. In the server a batch
  can have any size, so I added the usual guard. With 21 tokens, the last five come out as garbage."
hints:
  - |
    With 21 tokens, which lanes of warp 1 reach `multiply`? And which lane stores the product that a given
    lane reads afterwards?
  - |
    Each lane holds a part of every fragment, and those parts are not its own token. So a tensor-core call
    needs all 32 lanes. It also orders no memory: the result tile passes between lanes like any other data.
  - |
    Keep every lane in, and guard only its loads and stores of global memory. Fill the missing rows with
    zeros. Then put a barrier for the warp between storing the products and reading them.
debrief: |
  There were two bugs. The guard removed 22 lanes of the second warp, and with them their parts of the
  weights and of the result. A tile is always computed whole, so real kernels *pad* the input with zeros and
  guard only the loads and the stores. A guard that is the same for all 32 lanes is safe.

  The second bug was there in training too. `store_matrix_sync` makes the lanes meet, but it is no memory
  barrier, and each lane then reads elements that other lanes stored. That takes a `__syncwarp()`.

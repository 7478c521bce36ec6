format: 1
right:
  - name: repeat-the-last-token
    why: >-
      The spare lanes load the last token again and store nothing. A warp that has no token at all leaves as
      a whole, which is allowed.
    edits:
      - {find: "if (token >= count)", replace: "if (warp * 16 >= count)"}
      - {find: "in[token * WIDTH", replace: "in[min(token, count - 1) * WIDTH"}
      - find: "    tile.multiply(weights);"
        replace: |2-
              tile.multiply(weights);
              __syncwarp();
              if (token >= count)
                  return;
wrong:
  - name: no-guard
    why: All lanes now take part, but the spare ones read past the end of the input.
    from: solution
    fails_with: [out-of-bounds]
    edits:
      - {find: "token < count;", replace: "true;"}
  - name: padding-only
    why: Each lane still reads products that other lanes stored, with no barrier between.
    from: solution
    fails_with: [shared-race]
    edits:
      - find: |-
          (weights);
              __syncwarp();
        replace: "(weights);"
  - name: warp-barrier-only
    why: The lanes past the last token still leave before the product, which needs all 32.
    fails_with: [warp-mask]
    edits:
      - find: "    tile.multiply(weights);"
        replace: |2-
              tile.multiply(weights);
              __syncwarp();

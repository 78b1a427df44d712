package dev.ingot.oci.layer;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A prefix code of DEFLATE (RFC 1951, section 3.2.2) that suits the given symbol counts. */
final class HuffmanCode {

  private static final int MAX_BITS = 15;

  /** In bits. 0 for a symbol that does not occur. */
  final int[] lengths;

  /** Reversed, as DEFLATE writes the first bit of a code first. */
  final int[] codes;

  /** At least two symbols must occur. */
  HuffmanCode(int[] counts) {
    int[] weights = counts.clone();
    int[] found = lengthsFor(weights);
    while (IntStream.of(found).max().orElse(0) > MAX_BITS) {
      Arrays.setAll(weights, symbol -> (weights[symbol] + 1) / 2); // A flatter tree is less deep.
      found = lengthsFor(weights);
    }
    this.lengths = found;
    this.codes = new int[counts.length];
    int code = 0;
    for (int bits = 1; bits <= MAX_BITS; bits++, code <<= 1) {
      for (int symbol = 0; symbol < counts.length; symbol++) {
        if (lengths[symbol] == bits) {
          codes[symbol] = Integer.reverse(code++) >>> (32 - bits);
        }
      }
    }
  }

  /** The bits that these counts take in this code. */
  long cost(int[] counts) {
    return IntStream.range(0, counts.length).mapToLong(i -> (long) counts[i] * lengths[i]).sum();
  }

  /** Huffman's algorithm with two queues: the sorted leaves, and the nodes in order of creation. */
  private static int[] lengthsFor(int[] weights) {
    long[] leaves =
        IntStream.range(0, weights.length)
            .filter(symbol -> weights[symbol] > 0)
            .mapToLong(symbol -> (long) weights[symbol] << 32 | symbol)
            .sorted()
            .toArray();
    int count = leaves.length;
    int[] weight = new int[2 * count - 1];
    int[] parent = new int[weight.length];
    Arrays.setAll(weight, i -> i < count ? (int) (leaves[i] >> 32) : 0);
    for (int made = count, leaf = 0, node = count; made < weight.length; made++) {
      for (int children = 0; children < 2; children++) {
        boolean takesLeaf = leaf < count && (node == made || weight[leaf] <= weight[node]);
        int child = takesLeaf ? leaf++ : node++;
        parent[child] = made;
        weight[made] += weight[child];
      }
    }
    int[] depth = new int[weight.length];
    int[] lengths = new int[weights.length];
    for (int i = weight.length - 2; i >= 0; i--) {
      depth[i] = depth[parent[i]] + 1;
      if (i < count) {
        lengths[(int) leaves[i]] = depth[i];
      }
    }
    return lengths;
  }
}

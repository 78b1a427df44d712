package dev.ingot.oci.layer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Compresses one piece of a DEFLATE stream (RFC 1951), taking the first match that it finds.
 *
 * <p>Java's own Deflater is the system's zlib or zlib-ng, whose bytes differ, so the same layer
 * would get other digests on other runners. It is also less than half as fast.
 */
final class Deflate {

  static final int WINDOW_BYTES = 32 << 10;

  /** The most that a block can hold without compression. */
  private static final int BLOCK_BYTES = 65_535;

  private static final int MIN_MATCH = 4;
  private static final int MAX_MATCH = 258;
  private static final int FEW_MATCHES = 16;
  private static final int HASH_BITS = 15;
  private static final int END_OF_BLOCK = 256;
  private static final int LITERAL_SYMBOLS = 286;
  private static final int DISTANCE_SYMBOLS = 30;
  private static final int HEADER_BITS = 17 + 19 * 3 + (LITERAL_SYMBOLS + DISTANCE_SYMBOLS) * 4;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] data;
  private final int[] lastSeen = new int[1 << HASH_BITS];

  /** The matches of a block: its position, length and distance for each. */
  private final int[] matches = new int[3 * (BLOCK_BYTES / MIN_MATCH + 1)];

  private final int[] literalCounts = new int[LITERAL_SYMBOLS];
  private final int[] distanceCounts = new int[DISTANCE_SYMBOLS];
  private final byte[] out;
  private int written;
  private long pendingBits;
  private int pendingCount;

  private Deflate(byte[] data, int size) {
    this.data = data;
    this.out = new byte[size + 6 * (size / BLOCK_BYTES + 2) + Long.BYTES];
    Arrays.fill(lastSeen, -WINDOW_BYTES - 1);
  }

  /**
   * Compresses {@code data} from {@code start} to {@code end}. What comes before {@code start} must
   * precede it in the stream. The result ends on a byte boundary, and is not the last block.
   */
  static byte[] compress(byte[] data, int start, int end) {
    Deflate deflate = new Deflate(data, end - start);
    for (int at = 0; at + MIN_MATCH <= start; at += 2) {
      deflate.lastSeen[hash((int) INTS.get(data, at))] = at;
    }
    for (int from = start; from < end; from += BLOCK_BYTES) {
      deflate.writeBlock(from, Math.min(end, from + BLOCK_BYTES));
    }
    deflate.writeStored(end, end);
    return Arrays.copyOf(deflate.out, deflate.written);
  }

  private void writeBlock(int start, int end) {
    int used = findMatches(start, end);
    if (used < 3 * FEW_MATCHES && looksRandom(start, end)) {
      writeStored(start, end);
      return;
    }
    long extraBits = countSymbols(start, end, used);
    HuffmanCode literals = new HuffmanCode(literalCounts);
    HuffmanCode distances = new HuffmanCode(distanceCounts);
    long bits =
        HEADER_BITS + extraBits + literals.cost(literalCounts) + distances.cost(distanceCounts);
    if (bits >= 8L * (end - start)) {
      writeStored(start, end);
      return;
    }
    writeHeader(literals, distances);
    int at = start;
    for (int i = 0; i < used; i += 3) {
      writeLiterals(at, matches[i], literals);
      writeMatch(matches[i + 1], matches[i + 2], literals, distances);
      at = matches[i] + matches[i + 1];
    }
    writeLiterals(at, end, literals);
    put(literals.codes[END_OF_BLOCK], literals.lengths[END_OF_BLOCK]);
  }

  /** Returns how much of {@link #matches} it has filled. */
  private int findMatches(int start, int end) {
    int used = 0;
    int unmatched = start;
    for (int at = start; at < end - Long.BYTES; ) {
      int here = (int) INTS.get(data, at);
      int earlier = lastSeen[hash(here)];
      lastSeen[hash(here)] = at;
      if (at - earlier > WINDOW_BYTES || (int) INTS.get(data, earlier) != here) {
        at += 1 + ((at - unmatched) >> 5); // Hurry through what does not compress.
        continue;
      }
      int length = matchLength(earlier, at, Math.min(MAX_MATCH, end - Long.BYTES - at));
      while (at > unmatched
          && earlier > 0
          && length < MAX_MATCH
          && data[at - 1] == data[earlier - 1]) {
        at--;
        earlier--;
        length++;
      }
      matches[used++] = at;
      matches[used++] = length;
      matches[used++] = at - earlier;
      lastSeen[hash((int) INTS.get(data, at + 1))] = at + 1;
      at += length;
      unmatched = at;
      lastSeen[hash((int) INTS.get(data, at - 2))] = at - 2;
    }
    return used;
  }

  private int matchLength(int earlier, int at, int limit) {
    int length = MIN_MATCH;
    while (length < limit) {
      long difference =
          (long) LONGS.get(data, earlier + length) ^ (long) LONGS.get(data, at + length);
      if (difference != 0) {
        return Math.min(MAX_MATCH, length + (Long.numberOfTrailingZeros(difference) >> 3));
      }
      length += Long.BYTES;
    }
    return Math.max(MIN_MATCH, limit);
  }

  /** Much of an image is compressed already. A sample shows that sooner than a count of all. */
  private boolean looksRandom(int start, int end) {
    int[] counts = new int[256];
    int samples = 0;
    for (int at = start; at < end; at += 15, samples++) {
      counts[data[at] & 0xff]++;
    }
    return Arrays.stream(counts).max().orElse(0) * 100 < samples;
  }

  /** Returns the number of extra bits, which follow the symbols. */
  private long countSymbols(int start, int end, int used) {
    Arrays.fill(literalCounts, 0);
    Arrays.fill(distanceCounts, 0);
    // A code needs two symbols.
    literalCounts[0] = literalCounts[END_OF_BLOCK] = distanceCounts[0] = distanceCounts[1] = 1;
    long extraBits = 0;
    int at = start;
    for (int i = 0; i < used; i += 3) {
      for (; at < matches[i]; at++) {
        literalCounts[data[at] & 0xff]++;
      }
      int length = matches[i + 1];
      int distance = matches[i + 2];
      literalCounts[lengthSymbol(length)]++;
      distanceCounts[distanceSymbol(distance)]++;
      extraBits += lengthExtraBits(length) + distanceExtraBits(distance);
      at += length;
    }
    for (; at < end; at++) {
      literalCounts[data[at] & 0xff]++;
    }
    return extraBits;
  }

  /** Writes each code length in four bits, which costs a little space and saves a third code. */
  private void writeHeader(HuffmanCode literals, HuffmanCode distances) {
    put(0b100, 3); // Not the last block, and with codes of its own.
    put(LITERAL_SYMBOLS - 257, 5);
    put(DISTANCE_SYMBOLS - 1, 5);
    put(19 - 4, 4);
    for (int i = 0; i < 19; i++) {
      put(i < 3 ? 0 : 4, 3); // The first three are for repeats.
    }
    for (HuffmanCode code : List.of(literals, distances)) {
      for (int length : code.lengths) {
        put(Integer.reverse(length) >>> 28, 4);
      }
    }
  }

  private void writeLiterals(int from, int to, HuffmanCode code) {
    int[] codes = code.codes;
    int[] lengths = code.lengths;
    int at = from;
    for (; at + 2 < to; at += 3) {
      int first = data[at] & 0xff;
      int second = data[at + 1] & 0xff;
      int third = data[at + 2] & 0xff;
      long lastTwo = codes[second] | (long) codes[third] << lengths[second];
      put(
          codes[first] | lastTwo << lengths[first],
          lengths[first] + lengths[second] + lengths[third]);
    }
    for (; at < to; at++) {
      put(codes[data[at] & 0xff], lengths[data[at] & 0xff]);
    }
  }

  private void writeMatch(int length, int distance, HuffmanCode literals, HuffmanCode distances) {
    int first = lengthSymbol(length);
    int second = distanceSymbol(distance);
    long bits = literals.codes[first];
    int count = literals.lengths[first];
    bits |= lowBits(length - 3, lengthExtraBits(length)) << count;
    count += lengthExtraBits(length);
    bits |= (long) distances.codes[second] << count;
    count += distances.lengths[second];
    bits |= lowBits(distance - 1, distanceExtraBits(distance)) << count;
    put(bits, count + distanceExtraBits(distance));
  }

  private void writeStored(int start, int end) {
    int size = end - start;
    put(0, 3);
    put(0, -pendingCount & 7);
    put(size | (long) (~size & 0xffff) << 16, 32);
    System.arraycopy(data, start, out, written, size);
    written += size;
  }

  /** Takes up to 56 bits. */
  private void put(long bits, int count) {
    long all = pendingBits | bits << pendingCount;
    int total = pendingCount + count;
    LONGS.set(out, written, all);
    written += total >> 3;
    pendingBits = all >>> (total & ~7);
    pendingCount = total & 7;
  }

  private static int lengthSymbol(int length) {
    int extra = lengthExtraBits(length);
    return length == MAX_MATCH ? 285 : 257 + 4 * extra + ((length - 3) >> extra);
  }

  private static int lengthExtraBits(int length) {
    return length == MAX_MATCH ? 0 : 29 - Integer.numberOfLeadingZeros((length - 3) | 4);
  }

  private static int distanceSymbol(int distance) {
    int extra = distanceExtraBits(distance);
    return 2 * extra + ((distance - 1) >> extra);
  }

  private static int distanceExtraBits(int distance) {
    return 30 - Integer.numberOfLeadingZeros((distance - 1) | 2);
  }

  private static long lowBits(int value, int count) {
    return value & ((1 << count) - 1);
  }

  private static int hash(int fourBytes) {
    return (fourBytes * 0x9E3779B1) >>> (32 - HASH_BITS);
  }
}

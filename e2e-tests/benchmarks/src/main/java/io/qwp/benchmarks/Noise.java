package io.qwp.benchmarks;

/** Numbers that look random, and are the same for the same row and column. */
final class Noise {
  private Noise() {}

  static int below(int bound, long row, int column) {
    long mixed = (row * 331 + column + 1) * 0x9E3779B97F4A7C15L;
    long noise = ((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 32;
    return (int) ((noise * bound) >>> 32);
  }
}

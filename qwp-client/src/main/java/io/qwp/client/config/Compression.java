package io.qwp.client.config;

/** The compression that a query client asks for. */
public enum Compression {
  /** None. */
  RAW,
  /** Zstandard. */
  ZSTD,
  /** The best that the server offers. */
  AUTO
}

package io.qwp.client.config;

/** The compression that a query client asks for. */
public enum Compression {
  /** No compression. */
  RAW,
  /** Zstandard. */
  ZSTD,
  /** The best compression that the server offers. */
  AUTO
}

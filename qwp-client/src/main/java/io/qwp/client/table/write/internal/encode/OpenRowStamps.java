package io.qwp.client.table.write.internal.encode;

/**
 * The id and the time of the row being written: the caller's, or else made when they are needed.
 */
final class OpenRowStamps {
  private final RowStamps made = new RowStamps();
  private boolean given;
  private long givenId;
  private long givenMicros;
  private long givenRowMicros;

  void generate() {
    given = false;
  }

  void use(long id, long micros, long rowMicros) {
    given = true;
    givenId = id;
    givenMicros = micros;
    givenRowMicros = rowMicros;
  }

  long id() {
    return given ? givenId : made.id();
  }

  /** The time for a row whose fields give none. */
  long rowMicros() {
    return given ? givenRowMicros : micros();
  }

  long micros() {
    return given ? givenMicros : System.currentTimeMillis() * 1000;
  }
}

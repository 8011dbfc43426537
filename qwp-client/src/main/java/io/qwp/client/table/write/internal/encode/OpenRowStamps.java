package io.qwp.client.table.write.internal.encode;

/**
 * The id and timestamp of the row being written. The caller supplies them, or they are generated on
 * demand.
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

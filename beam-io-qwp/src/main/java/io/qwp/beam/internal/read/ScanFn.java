package io.qwp.beam.internal.read;

import java.util.List;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.transforms.DoFn;
import org.jspecify.annotations.Nullable;

/**
 * The base of the {@code DoFn}s that query the server. It connects at the first element, and stays
 * connected until teardown.
 */
abstract class ScanFn<InputT, OutputT> extends DoFn<InputT, OutputT> {
  private static final long serialVersionUID = 1L;

  final ReadSettings settings;
  final Schema schema;

  private transient @Nullable ScanSession session;

  ScanFn(ReadSettings settings, Schema schema) {
    this.settings = settings;
    this.schema = schema;
  }

  final ScanSession session() {
    return session(List.of());
  }

  /**
   * Returns the session, and opens it if necessary. The bind values of the first call tell the
   * server the types of the query's parameters.
   */
  final ScanSession session(List<Object> binds) {
    if (session == null) {
      session = new ScanSession(settings, schema, binds);
    }
    return session;
  }

  /** Estimates the size of this many rows. Runners use it to balance work. */
  final double bytesOf(double rows) {
    return rows * Long.BYTES * Math.max(1, schema.getFieldCount());
  }

  @Teardown
  public void tearDown() {
    if (session != null) {
      session.close();
    }
  }
}

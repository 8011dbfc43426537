package io.qwp.client.table.scan.internal.cursor;

import io.qwp.client.egress.QueryException;
import io.qwp.client.error.QwpException;
import io.qwp.client.internal.concurrent.Backoff;
import io.qwp.client.table.scan.internal.query.Relation;
import io.qwp.client.table.scan.internal.query.ScanException;
import io.qwp.client.table.schema.internal.TableNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a read is retried after a failure. Any progress resets the retry budget. */
public final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);

  private final Relation relation;
  private final ScanListener listener;

  /** Allows about one minute of failed connection attempts, or ten minutes of timeouts. */
  private final Backoff backoff = new Backoff(10, 2_000, 60, 600_000);

  public Retries(Relation relation, ScanListener listener) {
    this.relation = relation;
    this.listener = listener;
  }

  public void onProgress() {
    backoff.reset();
  }

  /** Backs off and returns if the failure should be retried, and throws it otherwise. */
  public void onFailure(QwpException failure) {
    if (!QueryException.isTransient(failure)) {
      throw explained(failure);
    }
    if (!backoff.pause()) {
      throw new QwpException(
          "Reading %s keeps failing without progress: %s".formatted(relation, failure.getMessage()),
          failure);
    }
    LOG.info("Resuming the read of {} after: {}", relation, failure.getMessage());
    listener.onResume();
  }

  /** Adds the table's name and a remedy, which the server's message lacks. */
  private QwpException explained(QwpException failure) {
    String text = failure instanceof QueryException query ? query.serverMessage() : "";
    if (text.contains("Invalid column")) {
      return new ScanException(
          ("The read of %s needs a column that is not there: %s. If it was dropped or renamed, declare"
                  + " the columns as they are now and submit the job again. It may restore its last checkpoint.")
              .formatted(relation, text));
    }
    // The table may be in the middle of being replaced, so this error allows a job restart.
    return relation.kind() == Relation.Kind.STORED
            && text.contains("table does not exist [table=" + relation.name() + "]")
        ? new TableNotFoundException(relation.name())
        : failure;
  }
}

package io.qwp.client.table.write.internal;

import io.qwp.client.error.QwpException;
import io.qwp.client.table.write.LogStorage;
import io.qwp.client.table.write.Setting;
import io.qwp.client.table.write.WriteSpec;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits each log once, though an engine asks again after a restore. Without receipts a deleted
 * log could not be told from a lost one, and an old log would replay over newer upserts.
 */
public final class Receipts {
  private static final Logger LOG = LoggerFactory.getLogger(Receipts.class);

  private final WriteSpec<?> spec;
  private final LogStorage storage;
  private final boolean ignoreMissing;
  private final CommitProtocol protocol;

  public Receipts(
      WriteSpec<?> spec, LogStorage storage, boolean ignoreMissing, CommitProtocol protocol) {
    this.spec = spec;
    this.storage = storage;
    this.ignoreMissing = ignoreMissing;
    this.protocol = protocol;
  }

  public void commitOnce(LogManifest log) throws IOException {
    String directory = log.directory();
    if (directory == null) {
      protocol.commit(log);
      return;
    }
    LogFiles files = new LogFiles(storage, directory, log.writerId());
    // The log is looked for first: whoever deletes it has written the receipt by then.
    boolean missing = log.inline() == null && !files.hasLog(log.sequence());
    long receipt = files.readReceipt();
    if (receipt < log.sequence()) {
      if (missing) {
        passOver(log, files);
      }
      if (missing || protocol.commit(log, files)) {
        files.writeReceipt(log.sequence(), receipt);
      }
    }
    // Nothing is left open after a commit, but it may be if there was none.
    protocol.rollBack(log);
    if (log.inline() == null) {
      files.deleteLog(log.sequence());
    }
  }

  private void passOver(LogManifest log, LogFiles files) {
    String problem =
        "The transaction log %s is missing, and no receipt says that its %d rows were committed."
            .formatted(files.logPath(log.sequence()), log.rows());
    if (!ignoreMissing) {
      throw new QwpException(
          "%s Every worker must see the same directory. Put the file back, or go on without those rows with %s."
              .formatted(problem, spec.nameOf(Setting.IGNORE_MISSING_LOGS)));
    }
    LOG.warn("{} It is passed over.", problem);
  }
}

package io.qwp.client.journal.internal;

import static io.qwp.client.error.DataLossException.Reason.DAMAGED_FRAME;
import static io.qwp.client.error.DataLossException.Reason.MISSING_FRAMES;
import static io.qwp.client.error.DataLossException.Reason.TORN_RECORD;
import static io.qwp.client.error.DataLossException.Reason.UNCOMMITTED_TRANSACTION;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.DataLossException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.ingress.internal.RejectedRows;
import io.qwp.client.journal.internal.SegmentSurvey.Scan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Opens and recovers the files of a locked slot. It examines everything before it changes anything,
 * so a slot that it reports as corrupt is untouched. It reports each loss before it erases the
 * damaged data.
 */
final class Recovery {
  private final Slot slot;
  private final JournalSettings settings;
  private final Consumer<DataLossException> losses;
  private final int storedSymbolCount;
  private final long storedSymbolBytes;
  private final FrameAnalysis frames;
  private final SegmentSurvey survey;
  private final Watermark.Progress recorded;
  private final long last;
  private final long acknowledged;

  private Recovery(Slot slot, JournalSettings settings, Consumer<DataLossException> losses)
      throws IOException {
    this.slot = slot;
    this.settings = settings;
    this.losses = losses;
    this.recorded = Watermark.read(slot);

    SymbolFile.Contents stored = SymbolFile.read(slot);
    int storedCount = stored.symbols().size();
    FrameAnalysis analysis = new FrameAnalysis(stored.symbols(), recorded.acknowledged());
    SegmentSurvey found = new SegmentSurvey(slot, recorded.accepted(), analysis);
    if (analysis.sawRedefinition() || found.chain().isEmpty()) {
      // The dictionary file belongs to other frames than these.
      stored = SymbolFile.Contents.empty();
      storedCount = 0;
      analysis = new FrameAnalysis(stored.symbols(), recorded.acknowledged());
      found = new SegmentSurvey(slot, recorded.accepted(), analysis);
    }
    this.storedSymbolCount = storedCount;
    this.storedSymbolBytes = stored.size();
    this.frames = analysis;
    this.survey = found;

    List<Scan> chain = survey.chain();
    this.last = chain.isEmpty() ? -1 : chain.get(chain.size() - 1).end() - 1;
    long trimmed = chain.isEmpty() ? -1 : chain.get(0).base() - 1;
    // A watermark beyond the last frame cannot be shown to belong to these frames.
    this.acknowledged =
        recorded.acknowledged() > last ? trimmed : Math.max(trimmed, recorded.acknowledged());

    FrameAnalysis.Obstacle obstacle = frames.obstacle();
    if (obstacle != null && obstacle.sequence() > acknowledged) {
      throw slot.corrupt(obstacle.reason());
    }
  }

  static JournalFiles open(Slot slot, JournalSettings settings, Consumer<DataLossException> losses)
      throws IOException {
    Recovery recovery = new Recovery(slot, settings, losses);
    recovery.reportLosses();
    recovery.removeStrayFiles();
    return recovery.openFiles();
  }

  private void reportLosses() throws IOException {
    if (!survey.chain().isEmpty()) {
      reportTail(survey.chain().get(survey.chain().size() - 1));
    }
    long firstMissing = Math.max(last, recorded.acknowledged()) + 1;
    if (firstMissing <= recorded.accepted()) {
      report(
          MISSING_FRAMES,
          "the rows of sequences %d to %d were accepted, but are not on the disk, so they cannot be sent or counted"
              .formatted(firstMissing, recorded.accepted()));
    }
    if (frames.openSince().isPresent() && acknowledged < last) {
      report(
          UNCOMMITTED_TRANSACTION,
          "abandoned %d rows (sequences %d to %d), whose transaction was never committed"
              .formatted(
                  frames.openRows(),
                  Math.max(frames.openSince().getAsLong(), acknowledged + 1),
                  last));
    }
  }

  private void reportTail(Scan active) throws IOException {
    String place = "at offset %d of %s".formatted(active.position(), active.segment().name());
    if (active.tail() == SegmentReader.Tail.TORN) {
      report(TORN_RECORD, "erased an incomplete or damaged last record " + place);
    } else if (active.tail() == SegmentReader.Tail.MORE_RECORDS) {
      Path copy = Files.copy(active.segment().path(), Slot.asidePath(active.segment().path()));
      reportSetAside(copy, "rows that were not yet accepted have a gap " + place);
    }
  }

  private void reportSetAside(Path file, String cause) {
    losses.accept(new DataLossException(slot.directory(), file, slot.corrupt(cause)));
  }

  private void report(DataLossException.Reason reason, String detail) {
    losses.accept(new DataLossException(reason, slot.directory(), detail));
  }

  private void removeStrayFiles() throws IOException {
    for (Path path : survey.superfluous()) {
      slot.disk().delete(path);
    }
    for (Path path : survey.damaged()) {
      Path target = Slot.asidePath(path);
      slot.disk().move(path, target);
      reportSetAside(target, path.getFileName() + " is unreadable");
    }
  }

  private JournalFiles openFiles() throws IOException {
    List<Scan> scans = survey.chain().isEmpty() ? List.of(startChain()) : survey.chain();
    Scan active = scans.get(scans.size() - 1);
    List<Segment> segments = new ArrayList<>(scans.stream().map(Scan::segment).toList());
    if (active.isEmpty()) {
      // The active segment must have room for any frame, because no second segment may start at
      // the same sequence number.
      Segment found = active.segment();
      segments.set(
          segments.size() - 1,
          new Segment(found.path(), found.base(), settings.segmentBytes(), found.needsManifest()));
    }
    try (Resources resources = new Resources()) {
      SegmentChain chain =
          resources.add(SegmentChain.open(slot, settings, segments, active.position()));
      SymbolFile symbolFile = resources.add(new SymbolFile(slot, storedSymbolBytes));
      symbolFile.repair(frames.symbols(), storedSymbolCount);
      Watermark watermark = resources.add(new Watermark(slot));
      // The watermark is rewritten now. An old, ignored one could otherwise mark the next frames
      // as acknowledged.
      watermark.writeAndSync(new Watermark.Progress(acknowledged, last));
      slot.sync();
      for (Segment segment : segments) {
        segment.requireManifest(slot.disk());
      }
      for (FrameAnalysis.Broken transaction : frames.broken()) {
        if (transaction.last() > acknowledged) {
          setAside(transaction, chain);
        }
      }
      long published = endOpenTransaction(chain);
      return new JournalFiles(
          slot,
          settings,
          chain,
          symbolFile,
          watermark,
          resources.handOver(),
          new JournalFiles.Recovered(
              acknowledged, published, frames.symbols(), frames.cancelled()));
    }
  }

  /** Keeps the damaged segment, and the intact rows of a transaction that cannot be sent. */
  private void setAside(FrameAnalysis.Broken transaction, SegmentChain chain) throws IOException {
    long damaged = transaction.damaged().get(0);
    Segment segment = chain.holding(damaged);
    // Every start finds the same damage until the frames are trimmed, and must not copy it again.
    Path copy = segment.path().resolveSibling(segment.name() + ".corrupt");
    if (!Files.exists(copy)) {
      Files.copy(segment.path(), copy);
    }
    String detail =
        "the rows of sequence %d in %s are damaged, so their transaction is not sent; later ones are"
            .formatted(damaged, segment.name());
    if (transaction.last() - transaction.first() + 1 == transaction.damaged().size()) {
      losses.accept(new DataLossException(DAMAGED_FRAME, slot.directory(), detail, copy));
      return;
    }
    try (FrameCursor cursor = new FrameCursor(slot, chain)) {
      RejectedFiles.Written kept =
          new RejectedFiles(slot, Long.MAX_VALUE)
              .write(
                  segment.name() + "-" + damaged,
                  visitor -> visitIntact(transaction, cursor, visitor));
      losses.accept(
          new DataLossException(
              DAMAGED_FRAME,
              slot.directory(),
              "%s. Its other %d rows are set aside in %s"
                  .formatted(detail, kept.rows(), kept.file()),
              kept.file()));
    }
  }

  private void visitIntact(
      FrameAnalysis.Broken transaction, FrameCursor cursor, RejectedRows.Visitor visitor) {
    IngressFrameReader reader = new IngressFrameReader(frames.symbols());
    for (long at = Math.max(transaction.first(), acknowledged + 1);
        at <= transaction.last();
        at++) {
      if (transaction.damaged().contains(at)) {
        continue;
      }
      try {
        for (TableBlock block : reader.tables(cursor.read(at))) {
          visitor.visit(block, 0, block.rowCount(), "another frame of its transaction is damaged");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (ProtocolException lostSymbols) {
        // The damaged frame had the only copy of symbols that this one needs.
      }
    }
  }

  private Scan startChain() throws IOException {
    slot.deleteMetadata();
    Path path = new SpareSegment(slot, settings.segmentBytes()).prepare(0, false);
    Segment segment = new Segment(path, 0, settings.segmentBytes(), false);
    return new Scan(segment, 0, Segment.HEADER_BYTES, SegmentReader.Tail.CLEAN);
  }

  /**
   * Appends a rollback for the unfinished transaction. Without it, after another crash, the next
   * commit would appear to end that transaction.
   */
  private long endOpenTransaction(SegmentChain chain) throws IOException {
    if (frames.openSince().isEmpty()) {
      return last;
    }
    chain.append(last + 1, Frame.rollback());
    chain.sync();
    frames.cancelled().add(frames.openSince().getAsLong(), last + 1);
    return last + 1;
  }
}

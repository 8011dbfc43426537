package io.qwp.client.journal.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.BlockRows;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.error.JournalException;
import io.qwp.client.error.ProtocolException;
import io.qwp.client.ingress.internal.RejectedRows;
import io.qwp.client.internal.bytes.ByteWriter;
import io.qwp.client.types.UndeliveredRow;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The files of rows that a slot has set aside, in {@code <slot>.rejected} beside it. Each file is
 * written once, and is the user's to delete.
 *
 * <p>A file is a magic number and a version, then records of a reason, a frame that carries its own
 * symbols, and a CRC-32C of both. The reason and the frame each start with their length.
 */
public final class RejectedFiles {
  static final String DIRECTORY_SUFFIX = ".rejected";

  private static final String SUFFIX = ".rows";
  private static final int MAGIC = 0x4A525751; // "QWRJ"
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  /** A file and the number of its rows. */
  record Written(Path file, long rows) {}

  private final Slot slot;
  private final Slot directory;
  private final long maxBytes;

  /**
   * An upper bound of the files' total size, since the user may delete some. It is -1 until first
   * counted.
   */
  private long bytes = -1;

  private long lastMicros;

  RejectedFiles(Slot slot, long maxBytes) {
    this.slot = slot;
    this.directory = new Slot(slot.disk(), slot.root().resolve(slot.name() + DIRECTORY_SUFFIX));
    this.maxBytes = maxBytes;
  }

  /** Writes rows under a new name. Names sort by age. */
  Written write(RejectedRows rows) throws IOException {
    lastMicros = Math.max(lastMicros + 1, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));
    while (Files.exists(path(Long.toString(lastMicros)))) {
      lastMicros++;
    }
    return write(Long.toString(lastMicros), rows);
  }

  /** Writes rows durably, in place of any file of that name. */
  Written write(String name, RejectedRows rows) throws IOException {
    directory.create();
    checkRoom();
    Path unfinished = directory.directory().resolve("unfinished.tmp");
    long[] count = {0};
    try (DiskFile file = slot.disk().open(unfinished)) {
      file.resize(0);
      ByteWriter header = new ByteWriter(HEADER_BYTES);
      header.writeInt(MAGIC);
      header.writeInt(VERSION);
      file.write(0, header.toByteArray());
      rows.forEach(
          (block, from, to, reason) -> {
            BlockRows.encodeAlone(block, from, to, frame -> append(file, reason, frame));
            count[0] += to - from;
          });
      file.sync();
      bytes += file.size();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    slot.disk().move(unfinished, path(name));
    directory.sync();
    return new Written(path(name), count[0]);
  }

  /** The files in or under a directory, oldest first for each slot, or else the file itself. */
  public static List<Path> list(Path path) throws IOException {
    Path ofSlot = Path.of(path + DIRECTORY_SUFFIX);
    if (Files.isDirectory(ofSlot)) {
      return list(ofSlot);
    }
    if (!Files.isDirectory(path)) {
      return Files.exists(path) ? List.of(path) : List.of();
    }
    List<Path> files = new ArrayList<>();
    boolean holdsRows = path.toString().endsWith(DIRECTORY_SUFFIX);
    for (Path child : Slot.list(path)) {
      if (child.toString().endsWith(holdsRows ? SUFFIX : DIRECTORY_SUFFIX)) {
        files.addAll(list(child));
      }
    }
    return files;
  }

  public static List<UndeliveredRow> read(Path path) throws IOException {
    try (DiskFile file = new Disk().openToRead(path)) {
      if (file.size() < HEADER_BYTES || file.readBuffer(0, Integer.BYTES).getInt() != MAGIC) {
        throw failure(JournalException.Reason.CORRUPT, path, "is not a file of rejected rows");
      }
      int version = file.readBuffer(Integer.BYTES, Integer.BYTES).getInt();
      if (version != VERSION) {
        throw failure(
            JournalException.Reason.UNSUPPORTED_VERSION,
            path,
            "has version %d, and this client reads version %d".formatted(version, VERSION));
      }
      List<UndeliveredRow> rows = new ArrayList<>();
      for (long at = HEADER_BYTES; at < file.size(); at += Integer.BYTES) {
        byte[] reason = readField(file, at, path);
        at += Integer.BYTES + reason.length;
        byte[] frame = readField(file, at, path);
        at += Integer.BYTES + frame.length;
        if (file.readBuffer(at, Integer.BYTES).getInt() != checksum(reason, Frame.of(frame))) {
          throw damaged(path);
        }
        String text = new String(reason, UTF_8);
        for (TableBlock block : new IngressFrameReader(new SymbolList()).tables(Frame.of(frame))) {
          for (int row = 0; row < block.rowCount(); row++) {
            rows.add(BlockRows.toRow(block, row, text));
          }
        }
      }
      return rows;
    } catch (EOFException | ProtocolException e) {
      throw damaged(path);
    }
  }

  private Path path(String name) {
    return directory.directory().resolve(name + SUFFIX);
  }

  private void checkRoom() throws IOException {
    if (bytes < 0 || bytes >= maxBytes) {
      bytes = 0;
      for (Path file : list(directory.directory())) {
        bytes += file.toFile().length();
      }
    }
    if (bytes >= maxBytes) {
      throw slot.failure(
          JournalException.Reason.FULL,
          "has set aside sf_max_total_bytes=%d of rejected rows, and keeps the rest undelivered; send or delete the files in %s"
              .formatted(maxBytes, directory.directory()));
    }
  }

  private static void append(DiskFile file, String reason, Frame frame) {
    byte[] text = reason.getBytes(UTF_8);
    ByteWriter record = new ByteWriter();
    record.writeInt(text.length);
    record.writeBytes(text);
    record.writeInt(frame.length());
    record.writeBytes(frame.array(), frame.offset(), frame.length());
    record.writeInt(checksum(text, frame));
    try {
      file.write(file.size(), record.array(), 0, record.size());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] readField(DiskFile file, long at, Path path) throws IOException {
    int length = file.readBuffer(at, Integer.BYTES).getInt();
    if (length < 0 || length > Math.min(file.size() - at, Frame.MAX_BYTES)) {
      throw damaged(path);
    }
    return file.read(at + Integer.BYTES, length);
  }

  private static int checksum(byte[] reason, Frame frame) {
    CRC32C crc = new CRC32C();
    crc.update(reason);
    crc.update(frame.array(), frame.offset(), frame.length());
    return (int) crc.getValue();
  }

  private static JournalException damaged(Path path) {
    return failure(JournalException.Reason.CORRUPT, path, "is damaged");
  }

  private static JournalException failure(JournalException.Reason reason, Path path, String what) {
    return new JournalException(reason, path + " " + what);
  }
}

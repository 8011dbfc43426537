package io.qwp.client.table.write.internal.log;

import io.qwp.client.codec.Frame;
import io.qwp.client.codec.SymbolList;
import io.qwp.client.codec.internal.frames.IngressFrameReader;
import io.qwp.client.codec.internal.messages.TableBlock;
import io.qwp.client.ingress.FrameSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the frames of one logged transaction, one at a time. They include no commit frame. */
public final class LogReader implements FrameSource, AutoCloseable {
  private final LogManifest log;
  private final @Nullable LogFiles files;
  private final int frames;
  private final SymbolList symbols = new SymbolList();

  /** Where each frame starts, up to the first that has not been read. */
  private final List<Long> offsets = new ArrayList<>();

  private InputStream in = InputStream.nullInputStream();
  private int nextFrame = -1;
  private byte[] buffer = new byte[LogAppender.RECORD_HEADER_BYTES];
  private long acknowledged = -1;

  public LogReader(LogManifest log, int transaction, @Nullable LogFiles files) {
    this.log = log;
    this.files = files;
    frames = log.transactions().get(transaction).frames();
    offsets.add(log.transactions().get(transaction).offset());
  }

  /** Decodes each block, and gives it with the position of its first row in the transaction. */
  public void forEachBlock(ObjIntConsumer<TableBlock> action) {
    IngressFrameReader decoder = new IngressFrameReader(symbols);
    int position = 0;
    for (int index = 0; index < frames; index++) {
      for (TableBlock block : decoder.tables(frame(index))) {
        action.accept(block, position);
        position += block.rowCount();
      }
    }
  }

  @Override
  public @Nullable Frame read(long sequence) {
    return sequence < frames ? frame((int) sequence) : null;
  }

  private Frame frame(int index) {
    try {
      int start = Math.min(index, offsets.size() - 1);
      if (start != nextFrame) {
        in.close();
        in = open(offsets.get(start));
        nextFrame = start;
      }
      Frame frame = readNext();
      while (nextFrame <= index) {
        frame = readNext();
      }
      return frame;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + describe() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public SymbolList symbols() {
    return symbols;
  }

  @Override
  public long acknowledged() {
    return acknowledged;
  }

  @Override
  public void acknowledge(long sequence) {
    acknowledged = sequence;
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot close " + describe(), e);
    }
  }

  private Frame readNext() throws IOException {
    ByteBuffer header = fill(LogAppender.RECORD_HEADER_BYTES);
    int length = header.getInt();
    int checksum = header.getInt();
    if (length < Frame.HEADER_BYTES || length > Frame.MAX_BYTES) {
      throw damaged();
    }
    fill(length);
    if (LogAppender.checksum(buffer, 0, length) != checksum) {
      throw damaged();
    }
    Frame frame = Frame.of(buffer, 0, length);
    if (++nextFrame == offsets.size()) {
      offsets.add(offsets.get(nextFrame - 1) + LogAppender.RECORD_HEADER_BYTES + length);
      symbols.addDelta(frame);
    }
    return frame;
  }

  private ByteBuffer fill(int length) throws IOException {
    if (buffer.length < length) {
      buffer = new byte[length];
    }
    if (in.readNBytes(buffer, 0, length) < length) {
      throw damaged();
    }
    return ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
  }

  private InputStream open(long offset) throws IOException {
    ByteBuffer inline = log.inline();
    if (inline != null) {
      int start = (int) offset;
      return new ByteArrayInputStream(
          inline.array(), inline.arrayOffset() + start, inline.limit() - start);
    }
    if (files == null) {
      throw damaged();
    }
    return files.openLog(log.sequence(), offset);
  }

  private IOException damaged() {
    return new IOException("it is damaged or cut short after byte " + offsets.get(nextFrame));
  }

  private String describe() {
    return log.inline() == null && files != null
        ? files.pathOf(LogFiles.Kind.LOG, log.sequence())
        : log.toString();
  }
}

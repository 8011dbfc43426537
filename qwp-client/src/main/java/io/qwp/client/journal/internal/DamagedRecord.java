package io.qwp.client.journal.internal;

import io.qwp.client.codec.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * What can still be determined about a record whose checksum is wrong.
 *
 * @param length the size of its frame, or -1 if its two stored lengths disagree and neither can be
 *     confirmed
 * @param ending whether the frame committed, rolled back or continued its transaction
 */
record DamagedRecord(int length, Ending ending) {
  enum Ending {
    COMMIT,
    ROLLBACK,
    DEFERRED,
    UNKNOWN
  }

  private static final int FLAGS_OFFSET = 5;
  private static final int PAYLOAD_LENGTH_OFFSET = 8;
  private static final int ROLLBACK_FLAGS = 0x21;
  private static final int[] FLAG_VALUES = {0, 1, 4, 5, 8, 9, 12, 13, ROLLBACK_FLAGS};

  /**
   * Examines the record at a position. Its length is stored twice, in the record's header and in
   * the frame's. It is proved if the two agree, or if one leads exactly to the next intact record.
   *
   * @param nextIntact the position of that record, or -1
   */
  static DamagedRecord at(DiskFile file, long position, long nextIntact) throws IOException {
    long body = position + Segment.RECORD_HEADER_BYTES;
    long room = Math.min(file.size() - body, Frame.MAX_BYTES);
    if (room < Frame.HEADER_BYTES) {
      return new DamagedRecord(-1, Ending.UNKNOWN);
    }
    ByteBuffer head = file.readBuffer(position, Segment.RECORD_HEADER_BYTES + Frame.HEADER_BYTES);
    long outer = head.getInt(Integer.BYTES);
    long inner =
        head.getInt(Segment.RECORD_HEADER_BYTES + PAYLOAD_LENGTH_OFFSET)
            + (long) Frame.HEADER_BYTES;
    long length = outer == inner ? outer : nextIntact - body;
    if ((length != outer && length != inner) || length < Frame.HEADER_BYTES || length > room) {
      return new DamagedRecord(-1, Ending.UNKNOWN);
    }
    byte[] frame = file.read(body, (int) length);
    return new DamagedRecord((int) length, ending(frame, head.getInt(0), outer == inner));
  }

  /**
   * Determines how the frame ended its transaction. If repairing the header makes the checksum
   * match, the damage was in the header and the repaired flags are certain. Otherwise the stored
   * flags are trusted, provided that the rest of the header is intact.
   */
  private static Ending ending(byte[] frame, int checksum, boolean lengthsAgree) {
    byte[] magicAndVersion = Arrays.copyOf(Frame.commit().array(), FLAGS_OFFSET);
    boolean whole =
        lengthsAgree && Arrays.equals(frame, 0, FLAGS_OFFSET, magicAndVersion, 0, FLAGS_OFFSET);
    int found = frame[FLAGS_OFFSET];
    ByteBuffer.wrap(frame)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(magicAndVersion)
        .putInt(PAYLOAD_LENGTH_OFFSET, frame.length - Frame.HEADER_BYTES);
    Ending believed = Ending.UNKNOWN;
    for (int flags : FLAG_VALUES) {
      frame[FLAGS_OFFSET] = (byte) flags;
      if (Segment.checksum(frame, 0, frame.length) == checksum) {
        return endingOf(flags);
      }
      if (whole && flags == found) {
        believed = endingOf(flags);
      }
    }
    return believed;
  }

  private static Ending endingOf(int flags) {
    if (flags == ROLLBACK_FLAGS) {
      return Ending.ROLLBACK;
    }
    return (flags & Frame.FLAG_DEFER_COMMIT) != 0 ? Ending.DEFERRED : Ending.COMMIT;
  }
}

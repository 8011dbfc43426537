package io.qwp.client.journal.internal;

import io.qwp.client.error.JournalException;
import io.qwp.client.internal.concurrent.Backoff;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two locks of a slot. The name lock is always taken first. */
public final class SlotLocks {
  private static final long NAME_LOCK_WAIT_MILLIS = 10_000;
  private static final Pattern NODE_PID = Pattern.compile("\"pid\"\\s*:\\s*(\\d{1,18})");
  private static final Pattern NODE_HOST = Pattern.compile("\"host\"\\s*:\\s*\"([^\"]*)\"");

  private SlotLocks() {}

  /** Locks the slot's name, so that nobody adopts the directory while it is being renamed. */
  public static ProcessLock lockName(Slot slot) throws IOException {
    Path locks = Files.createDirectories(slot.root().resolve(".slot-locks"));
    Path path = locks.resolve(slot.name() + ".lock");
    Backoff backoff = new Backoff(5, 100, 0, NAME_LOCK_WAIT_MILLIS);
    do {
      ProcessLock lock = ProcessLock.tryAcquire(path);
      if (lock != null) {
        return lock;
      }
    } while (backoff.pause());
    throw locked(slot, ProcessLock.holder(path));
  }

  /** Takes ownership of the slot's files. */
  public static ProcessLock lockFiles(Slot slot) throws IOException {
    Path nodeLock = slot.directory().resolve(".lock.owner");
    if (Files.exists(nodeLock) && !hasEnded(nodeLock.resolve("owner"))) {
      throw locked(slot, "a Node.js client (if that has ended, delete " + nodeLock + ")");
    }
    Path path = slot.directory().resolve(".lock");
    ProcessLock lock = ProcessLock.tryAcquire(path);
    if (lock == null) {
      throw locked(slot, ProcessLock.holder(path));
    }
    return lock;
  }

  /**
   * QuestDB's Node.js client takes no kernel lock. It is known to have ended only if its process on
   * this host is gone.
   */
  private static boolean hasEnded(Path nodeOwner) throws IOException {
    if (!Files.exists(nodeOwner)) {
      return false;
    }
    String json = new String(Files.readAllBytes(nodeOwner), StandardCharsets.UTF_8);
    Matcher pid = NODE_PID.matcher(json);
    Matcher host = NODE_HOST.matcher(json);
    return pid.find()
        && host.find()
        && ProcessHandle.of(Long.parseLong(pid.group(1))).isEmpty()
        && host.group(1).equalsIgnoreCase(InetAddress.getLocalHost().getHostName());
  }

  private static JournalException locked(Slot slot, String holder) {
    return slot.failure(
        JournalException.Reason.LOCKED,
        "is in use by " + holder + "; give each running sender its own sender_id");
  }
}

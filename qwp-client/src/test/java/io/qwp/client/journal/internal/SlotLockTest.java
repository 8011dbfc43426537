package io.qwp.client.journal.internal;

import static io.qwp.client.journal.internal.TestFrames.committed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import io.qwp.client.error.JournalException.Reason;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class SlotLockTest extends JournalTestBase {
  private static final long NO_SUCH_PID = 999_999_999;

  /** A process that tries a lock, says whether it got it, and keeps it until its input ends. */
  static final class Contender {
    public static void main(String[] args) throws IOException {
      try (ProcessLock lock = ProcessLock.tryAcquire(Path.of(args[0]))) {
        System.out.println(lock == null ? "refused" : "acquired");
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void contendersInThisJvmAreRefusedWithoutReleasingTheOwnersLock() throws Exception {
    open(SMALL);
    Path alias = Files.createSymbolicLink(root.resolve("alias"), slot());

    assertFails(Reason.LOCKED, "process " + ProcessHandle.current().pid(), () -> open(SMALL));
    assertFails(Reason.LOCKED, "sender_id", () -> open(alias, SMALL));
    assertThat(tryLockInAnotherClassLoader()).isNull();

    Process contender = startContender();
    try {
      assertThat(contender.inputReader(UTF_8).readLine()).isEqualTo("refused");
    } finally {
      contender.destroyForcibly().waitFor();
    }
    assertThat(slot().resolve(".lock.pid")).hasContent(ProcessHandle.current().pid() + "\n");
  }

  @Test
  void anotherProcessKeepsTheSlotUntilItIsKilled() throws Exception {
    SlotImage torn = imageOf(0, committed("one")).flip("sf-0000000000000000.sfa", 100, 0);
    torn.writeTo(slot());
    Process owner = startContender();
    try {
      assertThat(owner.inputReader(UTF_8).readLine()).isEqualTo("acquired");

      assertFails(Reason.LOCKED, "process " + owner.pid(), () -> open(SMALL));

      assertThat(SlotImage.of(slot()).hex()).isEqualTo(torn.hex());
    } finally {
      owner.destroyForcibly().waitFor();
    }
    assertThat(open(SMALL).published()).isZero();
  }

  @Test
  void aNodeOwnerThatHasEndedOnThisHostIsIgnored() throws IOException {
    writeNodeOwner(slot(), NO_SUCH_PID, thisHost());

    assertThat(open(SMALL).published()).isEqualTo(-1);
  }

  @Test
  void aNodeOwnerThatMayBeAliveIsRespected() throws IOException {
    writeNodeOwner(slot(), ProcessHandle.current().pid(), thisHost());
    assertFails(Reason.LOCKED, "Node.js", () -> open(SMALL));

    writeNodeOwner(slot(), NO_SUCH_PID, "another-host");
    assertFails(Reason.LOCKED, ".lock.owner", () -> open(SMALL));
  }

  @Test
  void openingWaitsForWhoeverHoldsTheSlotsName() throws Exception {
    CompletableFuture<Journal> opening;
    try (ProcessLock name = SlotLocks.lockName(new Slot(disk, slot()))) {
      assertThat(name.isHeld()).isTrue();
      opening = CompletableFuture.supplyAsync(() -> open(SMALL));
      assertThatThrownBy(() -> opening.get(50, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
    }

    assertThat(opening.get().published()).isEqualTo(-1);
    assertThat(root.resolve(".slot-locks/default.lock")).exists();
  }

  private Object tryLockInAnotherClassLoader() throws Exception {
    URL classes = ProcessLock.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
      Method tryAcquire =
          loader.loadClass(ProcessLock.class.getName()).getDeclaredMethod("tryAcquire", Path.class);
      tryAcquire.setAccessible(true);
      return tryAcquire.invoke(null, slot().resolve(".lock"));
    }
  }

  private Process startContender() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xint",
            "-cp",
            System.getProperty("java.class.path"),
            Contender.class.getName(),
            slot().resolve(".lock").toString())
        .start();
  }

  private static String thisHost() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return abort("this host has no name");
    }
  }

  private static void writeNodeOwner(Path slot, long pid, String host) throws IOException {
    Files.writeString(
        Files.createDirectories(slot.resolve(".lock.owner")).resolve("owner"),
        "{\"pid\":%d,\"host\":\"%s\",\"token\":\"t\"}".formatted(pid, host));
  }
}

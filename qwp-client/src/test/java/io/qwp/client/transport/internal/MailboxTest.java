package io.qwp.client.transport.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class MailboxTest {
  @Test
  void aSlowListenerBlocksNobodyAndMissesTheOldestEvents() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    List<Integer> heard = new CopyOnWriteArrayList<>();
    Mailbox<Integer> mailbox =
        new Mailbox<>(
            "test",
            3,
            event -> {
              entered.complete(null);
              released.join();
              heard.add(event);
            });

    mailbox.post(0);
    entered.join();
    for (int event = 1; event < 10; event++) {
      mailbox.post(event);
    }
    mailbox.close();
    released.complete(null);

    await().forever().until(() -> mailbox.counts().delivered() == 4);
    assertThat(heard).containsExactly(0, 7, 8, 9);
    assertThat(mailbox.counts().dropped()).isEqualTo(6);
  }

  @Test
  void aCapacityReservesNoMemory() {
    CompletableFuture<String> heard = new CompletableFuture<>();
    try (Mailbox<String> mailbox = new Mailbox<>("test", Integer.MAX_VALUE, heard::complete)) {
      mailbox.post("event");
    }

    assertThat(heard.join()).isEqualTo("event");
  }
}

package io.qwp.server.engine;

import io.qwp.server.settings.Role;
import io.qwp.server.settings.ServerSettings;

/** The state that all connections of one server share. Thread-safe. */
public final class Node {
  private final ServerSettings settings;
  private final Engine engine;
  private final Counters counters = new Counters();
  private final Uploads uploads;
  private volatile Role role;

  public Node(ServerSettings settings, Engine engine) {
    this.settings = settings;
    this.engine = engine;
    this.role = settings.role();
    this.uploads = new Uploads(settings.uploadWindow());
  }

  public ServerSettings settings() {
    return settings;
  }

  public Engine engine() {
    return engine;
  }

  public Counters counters() {
    return counters;
  }

  public Uploads uploads() {
    return uploads;
  }

  public Role role() {
    return role;
  }

  public void changeRole(Role role) {
    this.role = role;
  }
}

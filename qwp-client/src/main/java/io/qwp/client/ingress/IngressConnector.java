package io.qwp.client.ingress;

import io.qwp.client.config.QwpConfig;
import io.qwp.client.transport.Connector;

/** Opens the connections of a sender or a drainer. Each call tries every endpoint once. */
public interface IngressConnector {
  /**
   * Opens a new connection, or throws. The session calls this for the first connection and after
   * each failure.
   */
  IngressConnection connect();

  /**
   * Opens a connection for test rows that must never be committed. It therefore has to know the
   * server's row cap.
   */
  default IngressConnection connectToProbe() {
    return connect();
  }

  /** A connector that asks for the row cap with SQL wherever the handshake does not give it. */
  static IngressConnector of(Connector connector, QwpConfig config) {
    return new RowCapLearner(connector, config);
  }
}

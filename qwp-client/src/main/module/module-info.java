/** A client for QuestDB's wire protocol, QWP. */
module io.qwp.client {
  requires com.github.luben.zstd_jni;
  requires java.logging;
  requires jdk.net;
  requires jdk.unsupported;
  requires org.slf4j;

  exports io.qwp.client;
  exports io.qwp.client.codec;
  exports io.qwp.client.config;
  exports io.qwp.client.egress;
  exports io.qwp.client.error;
  exports io.qwp.client.ingress;
  exports io.qwp.client.journal;
  exports io.qwp.client.transport;
  exports io.qwp.client.types;
}

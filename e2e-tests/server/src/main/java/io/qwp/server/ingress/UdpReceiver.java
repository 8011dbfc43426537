package io.qwp.server.ingress;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.qwp.server.engine.Engine;
import io.qwp.server.engine.Node;
import io.qwp.server.net.ConnectionThreads;
import io.qwp.server.wire.Header;
import io.qwp.server.wire.Rejection;
import io.qwp.server.wire.Status;
import io.qwp.server.wire.WireReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Receives QWP datagrams. There are no replies and no transactions: a timer commits. */
public final class UdpReceiver implements AutoCloseable {
  private static final int DATAGRAM_BYTES = 65_536;
  private static final int SOCKET_BUFFER_BYTES = 8 * 1024 * 1024;

  private final ConnectionThreads thread;
  private final Channel channel;

  private UdpReceiver(ConnectionThreads thread, Channel channel) {
    this.thread = thread;
    this.channel = channel;
  }

  /** Starts to receive on loopback. */
  public static UdpReceiver bind(Node node) throws IOException {
    ConnectionThreads thread = new ConnectionThreads();
    ChannelFactory<Channel> ipv4 = () -> new NioDatagramChannel(SocketProtocolFamily.INET);
    int port = node.settings().udpPort();
    ChannelFuture bound =
        new Bootstrap()
            .group(thread.borrow())
            .channelFactory(ipv4)
            .option(ChannelOption.RECVBUF_ALLOCATOR, new FixedRecvByteBufAllocator(DATAGRAM_BYTES))
            .option(ChannelOption.SO_RCVBUF, SOCKET_BUFFER_BYTES)
            .handler(new Datagrams(node))
            .bind(Engine.LOOPBACK, port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      thread.close();
      throw new IOException(
          "cannot receive on UDP port " + port + " (" + bound.cause().getMessage() + ')',
          bound.cause());
    }
    return new UdpReceiver(thread, bound.channel());
  }

  public int port() {
    return ((InetSocketAddress) channel.localAddress()).getPort();
  }

  /** Commits what has arrived, and stops. */
  @Override
  public void close() {
    thread.close();
  }

  private static final class Datagrams extends SimpleChannelInboundHandler<DatagramPacket> {
    private final Node node;
    private final OpenTables tables;
    private final Block block = new Block();

    /**
     * Always empty. A datagram's dictionary delta is not recognized, and is misread as a table
     * block.
     */
    private final SymbolDictionary noSymbols = new SymbolDictionary();

    Datagrams(Node node) {
      this.node = node;
      this.tables = new OpenTables(node);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with its thread.
    public void channelActive(ChannelHandlerContext context) {
      long millis = node.settings().udpCommitInterval().toMillis();
      context
          .executor()
          .scheduleWithFixedDelay(this::commit, millis, millis, TimeUnit.MILLISECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
      ByteBuf bytes = packet.content();
      WireReader in =
          new WireReader(bytes.memoryAddress() + bytes.readerIndex(), bytes.readableBytes());
      try {
        Header header = Header.read(in);
        for (int i = 0; i < header.tableCount(); i++) {
          block.read(in, header, noSymbols);
          appendBlock();
        }
      } catch (RuntimeException e) {
        node.counters().rejections.incrementAndGet();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      commit();
      tables.close();
    }

    /** If a table cannot be created, only its own block is lost. */
    private void appendBlock() {
      try {
        tables.append(block);
      } catch (Rejection rejection) {
        if (rejection.status() != Status.INTERNAL_ERROR) {
          throw rejection;
        }
        node.counters().rejections.incrementAndGet();
      }
    }

    private void commit() {
      try {
        tables.commit();
      } catch (RuntimeException e) {
        node.counters().rejections.incrementAndGet();
        tables.close();
      }
    }
  }
}

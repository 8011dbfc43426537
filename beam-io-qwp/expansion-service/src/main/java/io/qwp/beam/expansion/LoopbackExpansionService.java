package io.qwp.beam.expansion;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.apache.beam.fn.harness.ExternalWorkerService;
import org.apache.beam.runners.fnexecution.artifact.ArtifactRetrievalService;
import org.apache.beam.sdk.expansion.service.ExpansionService;
import org.apache.beam.sdk.expansion.service.ExpansionServiceOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.vendor.grpc.v1p69p0.io.grpc.netty.NettyServerBuilder;

/**
 * Starts Beam's expansion service on the loopback address only. Beam's own main class listens on
 * every interface, which is unsafe because the service has no login, serves local files and runs
 * the code that it is sent.
 */
public final class LoopbackExpansionService {
  private LoopbackExpansionService() {}

  /**
   * Runs the service until the process ends. The first argument is the port, and the rest are
   * options of Beam's expansion service.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length == 0 || !args[0].matches("\\d{1,5}")) {
      System.err.println("Usage: java -jar THIS.jar PORT [--alsoStartLoopbackWorker]");
      System.exit(2);
    }
    int port = Integer.parseInt(args[0]);
    ExpansionServiceOptions options =
        PipelineOptionsFactory.fromArgs(Arrays.copyOfRange(args, 1, args.length))
            .as(ExpansionServiceOptions.class);
    NettyServerBuilder server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
            .addService(new ExpansionService(options, "localhost:" + port))
            .addService(new ArtifactRetrievalService());
    if (options.getAlsoStartLoopbackWorker()) {
      server.addService(new ExternalWorkerService(options));
    }
    server.build().start().awaitTermination();
  }
}

package io.qwp.examples.sql;

import io.qwp.examples.Failures;
import io.qwp.examples.LocalFlink;
import io.qwp.examples.TextFiles;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.api.session.SessionHandle;
import org.apache.flink.table.gateway.rest.util.SqlGatewayRestAPIVersion;
import org.apache.flink.table.gateway.service.application.Printer;
import org.apache.flink.table.gateway.service.application.ScriptExecutor;
import org.apache.flink.table.gateway.service.context.DefaultContext;
import org.apache.flink.table.gateway.service.context.SessionContext;
import org.apache.flink.util.concurrent.Executors;

/**
 * Runs a script with the executor behind Flink's SQL client. The client itself is not used, because
 * it exits with status 0 after a failed statement.
 */
public final class SqlRunner {
  /** Wide enough for a UUID. */
  private static final int MAX_COLUMN_WIDTH = 36;

  private SqlRunner() {}

  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("Usage: ./dev sql FILE");
      System.exit(2);
    }
    try {
      run(TextFiles.read(Path.of(args[0])), System.out);
    } catch (Exception e) {
      System.err.println(Failures.causeChain(e));
      System.exit(1);
    }
    System.exit(0);
  }

  /** Prints each result, waits for each job, and throws at the first failure. */
  public static void run(String script, OutputStream results) throws Exception {
    try (LocalFlink flink = new LocalFlink()) {
      Configuration configuration =
          flink
              .startSession()
              .set(TableConfigOptions.TABLE_DML_SYNC, true)
              .set(TableConfigOptions.DISPLAY_MAX_COLUMN_WIDTH, MAX_COLUMN_WIDTH);
      SessionContext session =
          SessionContext.create(
              new DefaultContext(configuration, List.of()),
              SessionHandle.create(),
              SessionEnvironment.newBuilder()
                  .setSessionEndpointVersion(SqlGatewayRestAPIVersion.getDefaultVersion())
                  .build(),
              Executors.newDirectExecutorService());
      try {
        new ScriptExecutor(session, new ResultPrinter(results)).execute(script);
      } finally {
        session.close();
      }
    }
  }

  private static final class ResultPrinter extends Printer {
    ResultPrinter(OutputStream output) {
      super(output);
    }

    @Override
    public void print(String statement) {
      // Statements are not echoed, because they may contain a password.
    }

    @Override
    public void print(Throwable failure) {
      // The executor also throws the failure, and the caller reports it.
    }
  }
}

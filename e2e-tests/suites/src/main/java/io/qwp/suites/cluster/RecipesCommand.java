package io.qwp.suites.cluster;

import io.qwp.server.Directories;
import io.qwp.testkit.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * {@code ./dev recipes}: runs the manual's Kafka and CDC recipes against a real broker and a real
 * PostgreSQL, on a Flink cluster that loses a TaskManager in each. Paths come as system properties.
 * Exits with 1 if a check fails, and with 2 on a bad argument.
 */
public final class RecipesCommand {
  private static final List<String> PARTS = List.of("kafka", "cdc");

  private RecipesCommand() {}

  public static void main(String[] args) throws IOException {
    List<String> parts = args.length == 0 ? PARTS : List.of(args);
    if (!PARTS.containsAll(parts)) {
      System.err.println("usage: recipes [kafka] [cdc]");
      System.exit(2);
    }
    Path directory = Files.createTempDirectory("qwp-recipes-");
    System.err.println("The logs are in " + directory + ", which is kept if the run fails.");
    try {
      run(parts, directory);
    } catch (IOException | RuntimeException e) {
      System.out.println("FAILED: " + e);
      System.exit(1);
    }
    Directories.delete(directory);
    System.exit(0);
  }

  private static void run(List<String> parts, Path directory) throws IOException {
    FlinkCluster.Jars jars =
        FlinkCluster.Jars.withLibJar(
            System.getProperty("qwp.flink.classpath")
                + File.pathSeparator
                + System.getProperty("qwp.connectors.classpath"),
            Path.of(System.getProperty("qwp.connector.jar")));
    try (FlinkCluster cluster =
            new FlinkCluster(directory, jars, CheckpointStore.local(directory), 1);
        ServerProcess server = ServerProcess.start()) {
      RecipeJobs jobs = new RecipeJobs(cluster, server);
      if (parts.contains("kafka")) {
        try (KafkaBroker kafka =
            new KafkaBroker(directory, System.getProperty("qwp.kafka.classpath"))) {
          KafkaRecipes recipes = new KafkaRecipes(jobs, kafka);
          System.out.println(recipes.json());
          System.out.println(recipes.avro());
        }
      }
      if (parts.contains("cdc")) {
        try (Postgres postgres = new Postgres(Path.of(System.getProperty("qwp.postgres.bin")))) {
          System.out.println(new CdcRecipe(jobs, postgres).run());
        }
      }
    }
  }
}

package io.qwp.suites.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the cluster's processes hold after a full garbage collection. Sockets are read from Linux's
 * {@code /proc}.
 *
 * @param threads the names of all threads but those of Flink's pools, which grow to a fixed size
 * @param directKilobytes all that was allocated through {@code Unsafe}, direct buffers included
 * @param classLoaders those of jobs
 */
record Footprint(List<String> threads, long sockets, long directKilobytes, long classLoaders) {
  /** The count includes small allocations of the JVM's own. One leaked connection holds 136 kB. */
  private static final long DIRECT_SLACK_KILOBYTES = 64;

  private static final Pattern THREAD = Pattern.compile("(?m)^\"(.*)\" #\\d+");
  private static final Pattern POOLED_BY_FLINK =
      Pattern.compile("(?i)(flink|jobmanager-|resourcemanager-|cluster-io).*");
  private static final Pattern DIRECT =
      Pattern.compile("Other \\(reserved=\\d+KB, committed=(\\d+)");
  private static final Pattern JOB_CLASS_LOADERS =
      Pattern.compile("(\\d+) +\\d+ +org\\.apache\\.flink\\.util\\.ChildFirstClassLoader\\s");

  static Footprint of(List<FlinkProcess> processes) {
    return processes.stream()
        .map(process -> of(process.pid()))
        .reduce(Footprint::plus)
        .orElseThrow();
  }

  private static Footprint of(long pid) {
    // Taking the histogram collects the garbage, so it comes first.
    long classLoaders = sum(JOB_CLASS_LOADERS, Commands.jcmd(pid, "GC.class_histogram"));
    List<String> threads =
        groups(THREAD, Commands.jcmd(pid, "Thread.print"))
            .filter(POOLED_BY_FLINK.asMatchPredicate().negate())
            .sorted()
            .toList();
    long direct = sum(DIRECT, Commands.jcmd(pid, "VM.native_memory"));
    return new Footprint(threads, sockets(pid), direct, classLoaders);
  }

  private Footprint plus(Footprint other) {
    return new Footprint(
        Stream.concat(threads.stream(), other.threads.stream()).toList(),
        sockets + other.sockets,
        directKilobytes + other.directKilobytes,
        classLoaders + other.classLoaders);
  }

  private static long sockets(long pid) {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return descriptors.filter(Footprint::isSocket).count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isSocket(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  private static long sum(Pattern pattern, String text) {
    return groups(pattern, text).mapToLong(Long::parseLong).sum();
  }

  private static Stream<String> groups(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1));
  }

  List<String> threadsBeyond(Footprint start) {
    List<String> added = new ArrayList<>(threads);
    start.threads.forEach(added::remove);
    return added;
  }

  boolean isWithin(Footprint start) {
    return threads.size() <= start.threads.size()
        && sockets <= start.sockets
        && directKilobytes <= start.directKilobytes + DIRECT_SLACK_KILOBYTES
        && classLoaders <= start.classLoaders;
  }

  @Override
  public String toString() {
    return "threads=%d sockets=%d direct=%dkB classloaders=%d"
        .formatted(threads.size(), sockets, directKilobytes, classLoaders);
  }
}

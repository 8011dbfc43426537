package io.qwp.benchmarks;

/** One way to do a case's job. */
public record Contender(String name, Job job) {

  /** A writer calls {@link Trial#start}. A reader also calls {@link Trial#finishRead}. */
  public interface Job {
    void run(Trial trial) throws Exception;
  }
}

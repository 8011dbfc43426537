package io.qwp.benchmarks;

import java.util.List;
import java.util.function.Predicate;

/** One way to do a case's job, for the shapes that it can carry. */
public record Contender(String name, Job job, Predicate<Shape> handles) {

  /** A writer calls {@link Trial#start}. A reader also calls {@link Trial#finishRead}. */
  public interface Job {
    void run(Trial trial) throws Exception;
  }

  public Contender(String name, Job job) {
    this(name, job, shape -> true);
  }

  public static Contender ours(Job job) {
    return new Contender("qwp", job);
  }

  public Contender onlyFor(List<Shape> shapes) {
    return new Contender(name, job, shapes::contains);
  }
}

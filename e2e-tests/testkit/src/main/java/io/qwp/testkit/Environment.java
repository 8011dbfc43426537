package io.qwp.testkit;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;

/**
 * Changes what {@link System#getenv} answers in this JVM, until it is closed. Child processes
 * started with their default environment are not affected. It needs {@code
 * --add-opens=java.base/java.util=ALL-UNNAMED}, which test JVMs have.
 */
public final class Environment implements AutoCloseable {
  private final Map<String, String> before;

  private Environment(Map<String, String> before) {
    this.before = before;
  }

  /** Sets these variables, and keeps the others. */
  public static Environment with(Map<String, String> variables) {
    Map<String, String> changed = new HashMap<>(System.getenv());
    changed.putAll(variables);
    return new Environment(swap(changed));
  }

  @Override
  public void close() {
    swap(before);
  }

  @SuppressWarnings("unchecked")
  private static Map<String, String> swap(Map<String, String> next) {
    Map<String, String> view = System.getenv();
    try {
      Field backing = view.getClass().getDeclaredField("m");
      backing.setAccessible(true);
      Map<String, String> previous = (Map<String, String>) backing.get(view);
      backing.set(view, next);
      return previous;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JDK keeps its environment in another way", e);
    }
  }
}

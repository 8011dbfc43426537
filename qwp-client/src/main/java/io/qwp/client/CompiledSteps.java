package io.qwp.client;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Runs the steps of a schema in order. A loop would make two calls for each column that the JIT
 * compiler cannot predict. In a method handle the steps and their getters are constants, so it
 * compiles them as if they had been written out by hand.
 */
final class CompiledSteps<T> {
  /** More steps would exceed the JIT compiler's inlining limit for one method. */
  private static final int STEPS_PER_HANDLE = 24;

  private static final MethodHandle WRITE = findWrite();

  private final MethodHandle[] handles;

  CompiledSteps(List<WriteStep<T>> steps) {
    handles = new MethodHandle[(steps.size() + STEPS_PER_HANDLE - 1) / STEPS_PER_HANDLE];
    for (int i = 0; i < handles.length; i++) {
      int from = i * STEPS_PER_HANDLE;
      handles[i] = inOrder(steps.subList(from, Math.min(from + STEPS_PER_HANDLE, steps.size())));
    }
  }

  void write(T row, OpenRow out) {
    try {
      for (MethodHandle handle : handles) {
        handle.invokeExact((Object) row, out);
      }
    } catch (Throwable e) {
      CompiledSteps.<RuntimeException>rethrow(e);
    }
  }

  private static MethodHandle inOrder(List<? extends WriteStep<?>> steps) {
    int half = steps.size() / 2;
    return half == 0
        ? WRITE.bindTo(steps.get(0))
        : MethodHandles.foldArguments(
            inOrder(steps.subList(half, steps.size())), inOrder(steps.subList(0, half)));
  }

  /**
   * A getter in Kotlin or Scala may throw a checked exception, which its caller expects as it is.
   */
  @SuppressWarnings("unchecked")
  private static <E extends Throwable> void rethrow(Throwable failure) throws E {
    throw (E) failure;
  }

  private static MethodHandle findWrite() {
    try {
      return MethodHandles.lookup()
          .findVirtual(
              WriteStep.class,
              "write",
              MethodType.methodType(void.class, Object.class, OpenRow.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("WriteStep has changed", e);
    }
  }
}

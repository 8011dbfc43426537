package io.qwp.beam;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.windowing.BoundedWindow;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.ValueInSingleWindow;

/** The elements of a collection, as a pipeline in this JVM emits them. */
public record Collected<T>(UUID id) implements Serializable {
  private static final Map<UUID, Queue<ValueInSingleWindow<?>>> ALL = new ConcurrentHashMap<>();

  public static <T> Collected<T> from(PCollection<T> elements) {
    Collected<T> collected = new Collected<>(UUID.randomUUID());
    ALL.put(collected.id, new ConcurrentLinkedQueue<>());
    elements.apply("Collect " + collected.id, ParDo.of(new Add<>(collected.id)));
    return collected;
  }

  @SuppressWarnings("unchecked")
  public List<ValueInSingleWindow<T>> elements() {
    return ALL.get(id).stream().map(element -> (ValueInSingleWindow<T>) element).toList();
  }

  public List<T> values() {
    return elements().stream().map(ValueInSingleWindow::getValue).toList();
  }

  private static final class Add<T> extends DoFn<T, Void> {
    private final UUID id;

    Add(UUID id) {
      this.id = id;
    }

    @ProcessElement
    public void add(ProcessContext context, BoundedWindow window) {
      ALL.get(id)
          .add(
              ValueInSingleWindow.of(
                  context.element(), context.timestamp(), window, context.pane()));
    }
  }
}

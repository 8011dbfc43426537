package io.qwp.flink.common;

import java.lang.StackWalker.StackFrame;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;

/**
 * Tells why Flink is calling, where its interfaces do not say and a safe answer depends on it. Each
 * method looks for one of Flink's methods on the stack. Should a release rename it, the answer is
 * false, and the connector behaves as any other would; a test on each Flink line watches for that.
 */
@Internal
public final class FlinkCaller {
  private static final String ENVIRONMENT = "TableEnvironmentImpl";

  private FlinkCaller() {}

  /** A filter is offered to a plain scan. Those of a lookup join come through another rule. */
  public static boolean isFilteringAScan() {
    return isOnStack(frame -> isIn(frame, "PushFilterIntoTableSourceScanRule"));
  }

  /** An aggregate is offered to a scan, although a step that computes columns lies between them. */
  public static boolean isAggregatingAcrossACalc() {
    return isOnStack(frame -> frame.getClassName().endsWith("CalcIntoScanRule"));
  }

  /** A job is put together only to be shown. */
  public static boolean isExplaining() {
    return isOnStack(
        frame -> isIn(frame, ENVIRONMENT) && frame.getMethodName().startsWith("explain"));
  }

  /** A table is dropped, created or described as a step of {@code CREATE TABLE AS} or of RTAS. */
  public static boolean isCreatingTableAs() {
    return isOnStack(frame -> isIn(frame, ENVIRONMENT, "getModifyOperation"));
  }

  /** A table is described for {@code TableEnvironment.from}, and not yet for the planner. */
  public static boolean isOpeningATableApiHandle() {
    return isOnStack(frame -> isIn(frame, ENVIRONMENT, "scanInternal"));
  }

  /**
   * A table is described for {@code FOR SYSTEM_TIME AS OF}, and not for a view that stands there.
   */
  public static boolean isPlanningASnapshot() {
    Set<String> between = Set.of("convertIdentifier", "convertFrom");
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .filter(frame -> isIn(frame, "SqlToRelConverter"))
                    .map(StackFrame::getMethodName)
                    .dropWhile(between::contains)
                    .findFirst()
                    .filter("convertTemporalTable"::equals)
                    .isPresent());
  }

  private static boolean isOnStack(Predicate<StackFrame> test) {
    return StackWalker.getInstance().walk(frames -> frames.anyMatch(test));
  }

  private static boolean isIn(StackFrame frame, String simpleClassName, String method) {
    return isIn(frame, simpleClassName) && frame.getMethodName().equals(method);
  }

  private static boolean isIn(StackFrame frame, String simpleClassName) {
    return frame.getClassName().endsWith("." + simpleClassName);
  }
}

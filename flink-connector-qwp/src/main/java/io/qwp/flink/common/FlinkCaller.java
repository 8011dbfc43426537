package io.qwp.flink.common;

import java.lang.StackWalker.StackFrame;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.flink.annotation.Internal;

/**
 * Finds out why Flink is calling, in the cases where its interfaces do not say and a correct answer
 * depends on it.
 *
 * <p>Each method looks for one of Flink's methods on the call stack. If a Flink release renames
 * that method, the answer is false and the connector behaves like any other. Tests on both Flink
 * versions detect such a rename.
 */
@Internal
public final class FlinkCaller {
  private static final String ENVIRONMENT = "TableEnvironmentImpl";

  private FlinkCaller() {}

  /**
   * Whether a filter is being pushed into a plain scan. The filters of a lookup join come through
   * another rule.
   */
  public static boolean isFilteringAScan() {
    return isOnStack(frame -> isIn(frame, "PushFilterIntoTableSourceScanRule"));
  }

  /**
   * Whether an aggregate is being pushed into a scan past a Calc, which may compute columns in
   * between.
   */
  public static boolean isAggregatingAcrossACalc() {
    return isOnStack(frame -> frame.getClassName().endsWith("CalcIntoScanRule"));
  }

  /** Whether the job is being built only for {@code EXPLAIN}. */
  public static boolean isExplaining() {
    return isOnStack(
        frame -> isIn(frame, ENVIRONMENT) && frame.getMethodName().startsWith("explain"));
  }

  /**
   * Whether a table is being dropped, created or described as a step of {@code CREATE TABLE AS} or
   * {@code REPLACE TABLE AS}.
   */
  public static boolean isCreatingTableAs() {
    return isOnStack(frame -> isIn(frame, ENVIRONMENT, "getModifyOperation"));
  }

  /**
   * Whether a table is being described for {@code TableEnvironment.from}, and not yet for the
   * planner.
   */
  public static boolean isOpeningATableApiHandle() {
    return isOnStack(frame -> isIn(frame, ENVIRONMENT, "scanInternal"));
  }

  /**
   * Whether a table is being described as the direct operand of {@code FOR SYSTEM_TIME AS OF}, and
   * not as part of a view in that place.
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

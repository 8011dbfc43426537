package io.qwp.flink.table.oracle;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Statements to run on both sides. Text between {@code <<} and {@code >>} is for QuestDB alone, and
 * a part after {@code ||} there is what the plain side gets in its place.
 *
 * @param tables those whose columns and rows are compared afterwards, as is each query's answer
 */
record Script(List<String> statements, List<String> tables) {
  private static final Pattern CHOICE = Pattern.compile("<<(.*?)(?:\\|\\|(.*?))?>>");

  static String forQuestDb(String statement) {
    return CHOICE.matcher(statement).replaceAll("$1");
  }

  static String forPlainFlink(String statement) {
    return CHOICE.matcher(statement).replaceAll("$2");
  }

  @Override
  public String toString() {
    return forQuestDb(String.join(";\n", statements));
  }
}

package io.qwp.flink.common;

import io.qwp.client.table.schema.ColumnType;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.NestedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Maps each field of a row type to the flat columns that store it. The sink and the source both use
 * this mapping.
 */
@Internal
public record FlatRowType(List<Member> members, FlatFields fields) {
  /** A field of a row. */
  public sealed interface Member {
    LogicalType type();
  }

  /**
   * A value that is stored in one column.
   *
   * @param field its position among the flat fields
   */
  public record Leaf(LogicalType type, int field) implements Member {}

  /** A nested row. */
  public record Nested(LogicalType type, List<Member> members, NestedRow row) implements Member {}

  /**
   * Flattens a row type.
   *
   * @throws IllegalArgumentException naming every column that QuestDB cannot hold
   */
  public static FlatRowType of(RowType type) {
    FlatFields.Builder fields = FlatFields.builder();
    List<Member> members = membersOf(type, fields);
    return new FlatRowType(members, fields.build());
  }

  /** Whether values of the type are stored as JSON text, unless they are expanded. */
  public static boolean isDocument(LogicalType type) {
    return isVariant(type)
        || type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET)
        || (type.is(LogicalTypeRoot.ARRAY) && FlinkTypes.doubleArrayDimensions(type) == 0);
  }

  public static boolean isRow(LogicalType type) {
    return type.isAnyOf(LogicalTypeRoot.ROW, LogicalTypeRoot.STRUCTURED_TYPE);
  }

  public static boolean isAllNull(RowData row) {
    for (int i = 0; i < row.getArity(); i++) {
      if (!row.isNullAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the type is VARIANT. It compares names, because Flink 1.20 has no such constant. */
  public static boolean isVariant(LogicalType type) {
    return type.getTypeRoot().name().equals("VARIANT");
  }

  private static List<Member> membersOf(LogicalType row, FlatFields.Builder fields) {
    List<String> names = LogicalTypeChecks.getFieldNames(row);
    List<Member> members = new ArrayList<>();
    for (LogicalType type : LogicalTypeChecks.getFieldTypes(row)) {
      members.add(member(names.get(members.size()), type, fields));
    }
    return List.copyOf(members);
  }

  private static Member member(String name, LogicalType type, FlatFields.Builder fields) {
    if (type instanceof DistinctType distinct) {
      return member(name, distinct.getSourceType().copy(type.isNullable()), fields);
    }
    if (isRow(type)) {
      fields.beginRow(name, type.isNullable());
      List<Member> members = membersOf(type, fields);
      return new Nested(type, members, fields.endRow());
    }
    LogicalType unfit = unfitPart(type);
    if (unfit != null) {
      fields.refuse(name, type.asSummaryString(), wayOut(unfit, type));
      return new Leaf(type, -1);
    }
    if (isDocument(type)) {
      return new Leaf(type, fields.addDocument(name));
    }
    ColumnType column = FlinkTypes.toQuestDb(type).orElse(ColumnType.VARCHAR);
    return new Leaf(
        type,
        type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
            ? fields.addLocalTime(name, column)
            : fields.add(name, column));
  }

  /**
   * Finds a type, at any depth, that can be stored neither in a column nor as JSON. Returns null if
   * there is none.
   */
  private static @Nullable LogicalType unfitPart(LogicalType type) {
    if (isRow(type) || isDocument(type)) {
      return type.getChildren().stream()
          .flatMap(part -> Optional.ofNullable(unfitPart(part)).stream())
          .findFirst()
          .orElse(null);
    }
    boolean fits =
        FlinkTypes.toQuestDb(type).isPresent() || type.is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE);
    return fits ? null : type;
  }

  private static String wayOut(LogicalType unfit, LogicalType whole) {
    String subject = unfit.equals(whole) ? "it" : "its " + unfit.asSummaryString();
    if (unfit.is(LogicalTypeFamily.INTERVAL)) {
      return "Make " + subject + " a number, as TIMESTAMPDIFF gives, or cast it to STRING.";
    }
    String target =
        switch (unfit.getTypeRoot()) {
          case TIMESTAMP_WITH_TIME_ZONE -> "TIMESTAMP_LTZ";
          case NULL -> "the type that it stands for";
          default -> "STRING or BYTES";
        };
    return "Cast " + subject + " to " + target + ", or leave the column out.";
  }
}

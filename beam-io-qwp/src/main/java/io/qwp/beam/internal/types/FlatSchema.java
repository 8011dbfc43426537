package io.qwp.beam.internal.types;

import io.qwp.client.internal.bytes.ByteReader;
import io.qwp.client.table.value.internal.FlatFields;
import io.qwp.client.table.value.internal.NestedRow;
import io.qwp.client.table.write.RowWriter;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.Field;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.logicaltypes.SqlTypes;

/** Maps a Beam schema, which may have nested rows, to the flat columns of a table. Thread-safe. */
public final class FlatSchema {
  private final FlatFields fields;
  private final Node[] nodes;

  /** A field of the schema, which is either a single column or a nested row. */
  sealed interface Node {}

  /** A field that is stored in one column. The position is its index among the flat fields. */
  record Leaf(int position, FieldCodec codec, FieldWriter.Putter putter) implements Node {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  record Branch(Node[] children, NestedRow nulls) implements Node {}

  private FlatSchema(FlatFields fields, Node[] nodes) {
    this.fields = fields;
    this.nodes = nodes;
  }

  /**
   * Flattens a schema. Throws one {@link IllegalArgumentException} that lists every field that
   * cannot be stored.
   */
  public static FlatSchema of(Schema schema) {
    FlatFields.Builder builder = FlatFields.builder();
    Node[] nodes = add(schema, builder);
    return new FlatSchema(builder.build(), nodes);
  }

  public FlatFields fields() {
    return fields;
  }

  Node node(int field) {
    return nodes[field];
  }

  /**
   * Writes a row that a {@link RowCodec} has encoded. Values of the common types are copied without
   * creating objects.
   */
  public void copy(ByteReader in, RowWriter out) {
    copy(nodes, in, out);
  }

  /** Returns whether it wrote a value or a marker that shows the enclosing row to be non-null. */
  private static boolean copy(Node[] nodes, ByteReader in, RowWriter out) {
    boolean wrote = false;
    for (Node node : nodes) {
      boolean isPresent = in.readU8() != 0;
      if (node instanceof Leaf leaf) {
        if (isPresent) {
          leaf.codec.copy(in, leaf.putter, out, leaf.position);
          wrote = true;
        }
      } else if (isPresent) {
        wrote |= copy((Branch) node, in, out);
      } else {
        out.putNullRow(((Branch) node).nulls);
      }
    }
    return wrote;
  }

  private static boolean copy(Branch row, ByteReader in, RowWriter out) {
    if (copy(row.children, in, out)) {
      return true;
    }
    out.putEmptyRow(row.nulls);
    return row.nulls.emptyMarker() != null;
  }

  private static Node[] add(Schema schema, FlatFields.Builder builder) {
    return schema.getFields().stream().map(field -> add(field, builder)).toArray(Node[]::new);
  }

  private static Node add(Field field, FlatFields.Builder builder) {
    String name = field.getName();
    FieldType type = field.getType();
    Schema nested = type.getRowSchema();
    if (nested != null) {
      builder.beginRow(name, Nullability.allowsNull(type));
      Node[] children = add(nested, builder);
      return new Branch(children, builder.endRow());
    }
    FieldWriter writer = FieldWriter.of(type);
    if (writer == null) {
      return new Leaf(builder.addDocument(name), FieldCodec.of(type), Documents.putter(type));
    }
    int position =
        type.isLogicalType(SqlTypes.DATETIME.getIdentifier())
            ? builder.addLocalTime(name, writer.newColumn())
            : builder.add(name, writer.newColumn());
    return new Leaf(position, FieldCodec.of(type), writer.putter());
  }
}

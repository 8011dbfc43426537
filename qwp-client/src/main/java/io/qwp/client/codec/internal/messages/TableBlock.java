package io.qwp.client.codec.internal.messages;

import io.qwp.client.codec.ColumnView;
import java.util.List;

/** One table's rows in an ingress message. The designated timestamp has the empty name. */
public record TableBlock(String name, int rowCount, List<ColumnView> columns) {}

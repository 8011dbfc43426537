package io.qwp.client.types;

/** The role of a node in its cluster. The ordinal is the role's code on the wire. */
public enum ServerRole {
  STANDALONE,
  PRIMARY,
  REPLICA,
  /** A primary that takes no writes until it has caught up. */
  PRIMARY_CATCHUP
}

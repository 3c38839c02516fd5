package dev.weir.engine.script;

import dev.weir.engine.access.Authorizer;
import dev.weir.engine.core.Catalog;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.files.Locations;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What all the scripts of a session share.
 *
 * @param workspace starts Spark when it is first asked for
 * @param settings those that the engine or earlier scripts gave, which a check can know without
 *     Spark
 */
public record SessionContext(
    Catalog catalog,
    Authorizer authorizer,
    Locations locations,
    Supplier<Workspace> workspace,
    Map<String, String> settings,
    Connections connections) {}

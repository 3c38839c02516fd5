package dev.weir.engine.functions;

import dev.weir.engine.core.Step;
import dev.weir.engine.core.Workspace;
import dev.weir.engine.runtime.Prototype;
import dev.weir.engine.runtime.UserCode;
import dev.weir.lang.text.Rendered;
import java.io.IOException;
import java.io.NotSerializableException;
import java.lang.reflect.Modifier;
import java.util.Map;
import org.apache.commons.lang3.ClassUtils;

/** Functions that a program hands over as objects, with whatever their constructors were given. */
public final class Instances {
  private Instances() {}

  public static Step register(Rendered name, Object function) {
    return Registration.step(name, workspace -> install(workspace, name.text(), function));
  }

  private static void install(Workspace workspace, String name, Object function)
      throws IOException {
    Class<?> type = function.getClass();
    refuseIfUnreachable(workspace, type);
    UserCode code =
        new UserCode(
            name, type.getName(), true, workspace.sql().ownSettings(), prototypeOf(function));
    Wanted wanted = Wanted.ofClass(name, type.getName());
    ClassLoader loader = workspace.jars().loader();
    workspace.install(code, Map.of(), JvmUdf.define(workspace, loader, () -> type, code, wanted));
  }

  /** Generated code names the class, and tasks load it by that name. */
  private static void refuseIfUnreachable(Workspace workspace, Class<?> type) {
    if (type.isSynthetic() || type.isAnonymousClass() || !Modifier.isPublic(type.getModifiers())) {
      throw new DefinitionException(
          "its class must be public and have a name, so it cannot be a lambda or anonymous");
    }
    if (!isLoadedBy(workspace.jars().loader(), type)) {
      throw new DefinitionException(
          "its class, %s, is on neither Weir's class path nor the engine's jars"
              .formatted(type.getName()));
    }
  }

  private static boolean isLoadedBy(ClassLoader loader, Class<?> type) {
    try {
      ClassUtils.getClass(loader, type.getName(), false);
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  private static Prototype prototypeOf(Object function) throws IOException {
    try {
      return new Prototype(function);
    } catch (NotSerializableException culprit) {
      throw new DefinitionException(
          "each task needs a copy of it, but %s is not serializable; implement Serializable, or make the field transient and fill it when the function opens"
              .formatted(culprit.getMessage()));
    }
  }
}

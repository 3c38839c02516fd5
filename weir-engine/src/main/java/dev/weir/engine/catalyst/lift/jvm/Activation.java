package dev.weir.engine.catalyst.lift.jvm;

import static dev.weir.engine.catalyst.lift.terms.Logic.not;

import dev.weir.engine.catalyst.lift.terms.Comparisons;
import dev.weir.engine.catalyst.lift.terms.Logic;
import dev.weir.engine.catalyst.lift.terms.Refusal;
import dev.weir.engine.catalyst.lift.terms.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Follows all routes through one call of a method. The earliest instruction always runs next, so
 * the routes that meet at one have all come by then. A loop is unrolled if every row takes as many
 * turns.
 */
final class Activation {
  private static final int MOST_TURNS = 32;

  private final Machine machine;
  private final Bytecode code;
  private final NavigableMap<Integer, List<Frame>> waiting = new TreeMap<>();
  private final Map<Integer, Term> visits = new HashMap<>();
  private int turns;
  private int place;

  Activation(Machine machine, Bytecode code) {
    this.machine = machine;
    this.code = code;
  }

  /** Leaves the route as it is for the rows that return. */
  Value run(Route route, List<Value> arguments) {
    try {
      if (code.size() == 0) {
        throw new Refusal("it calls native code");
      }
      if (code.firstTry().isPresent()) {
        place = code.firstTry().getAsInt();
        throw new Refusal("it has a try or a synchronized block");
      }
      Frame entry = new Frame(route, code.slots());
      int slot = 0;
      for (Value argument : arguments) {
        entry.setLocal(slot, argument);
        slot += Frame.slotsOf(argument);
      }
      goTo(0, entry);
      Frame exit = runToEnd();
      route.become(exit.route());
      return exit.pop();
    } catch (Refusal refusal) {
      throw refusal.at(machine.lineOf(code, place));
    }
  }

  private Frame runToEnd() {
    while (!waiting.isEmpty()) {
      Map.Entry<Integer, List<Frame>> next = waiting.pollFirstEntry();
      Frame frame = Frame.join(next.getValue());
      if (next.getKey() == code.size()) {
        return frame;
      }
      place = next.getKey();
      visits.put(place, frame.route().condition());
      machine.countStep();
      try {
        step(code.instruction(place), frame);
      } catch (Route.Ended thrown) {
        // Other routes may still return.
      }
    }
    throw new Route.Ended();
  }

  private void step(AbstractInsnNode instruction, Frame frame) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof JumpInsnNode jump) {
      jump(jump, frame);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      List<Integer> keys = IntStream.rangeClosed(table.min, table.max).boxed().toList();
      select(keys, table.labels, table.dflt, frame);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      select(lookup.keys, lookup.labels, lookup.dflt, frame);
    } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      goTo(code.size(), frame.returning(opcode == Opcodes.RETURN ? Null.VALUE : frame.pop()));
    } else if (opcode == Opcodes.ATHROW || startsThrow(instruction)) {
      throw frame.route().fail();
    } else {
      machine.execute(instruction, frame);
      frame.top().ifPresent(value -> machine.noteOrigin(value, code, place));
      goTo(place + 1, frame);
    }
  }

  /** How an exception's message is made does not matter, if it is sure to be thrown. */
  private boolean startsThrow(AbstractInsnNode instruction) {
    if (instruction.getOpcode() != Opcodes.NEW
        || !Throwable.class.isAssignableFrom(Bytecode.load(((TypeInsnNode) instruction).desc))) {
      return false;
    }
    int furthest = place;
    for (int next = place; next < code.size(); next++) {
      int opcode = code.instruction(next).getOpcode();
      if (opcode == Opcodes.ATHROW) {
        return furthest <= next;
      }
      if (opcode >= Opcodes.TABLESWITCH && opcode <= Opcodes.RETURN) {
        return false;
      }
      if (code.instruction(next) instanceof JumpInsnNode jump) {
        int target = code.placeOf(jump.label);
        furthest = Math.max(furthest, target < place ? code.size() : target);
      }
    }
    return false;
  }

  private void jump(JumpInsnNode jump, Frame frame) {
    Term taken = frame.route().decide(Jumps.condition(jump.getOpcode(), frame));
    if (taken.isConstant()) {
      goTo(taken.equals(Term.TRUE) ? code.placeOf(jump.label) : place + 1, frame);
    } else {
      machine.noteOrigin(new Value.Plain(taken), code, place);
      goTo(place + 1, frame.where(not(taken)));
      goTo(code.placeOf(jump.label), frame.where(taken));
    }
  }

  private void select(
      List<Integer> keys, List<LabelNode> labels, LabelNode otherwise, Frame frame) {
    Term value = frame.pop().term();
    Map<Integer, Term> cases = new LinkedHashMap<>();
    for (int index = 0; index < keys.size(); index++) {
      int target = code.placeOf(labels.get(index));
      if (target != code.placeOf(otherwise)) {
        cases.merge(target, Comparisons.equal(value, Term.constant(keys.get(index))), Logic::or);
      }
    }
    Frame rest = frame;
    for (Map.Entry<Integer, Term> each : cases.entrySet()) {
      Term taken = rest.route().decide(each.getValue());
      if (taken.equals(Term.TRUE)) {
        goTo(each.getKey(), rest);
        return;
      }
      if (!taken.equals(Term.FALSE)) {
        goTo(each.getKey(), rest.where(taken));
        rest = rest.where(not(taken));
      }
    }
    goTo(code.placeOf(otherwise), rest);
  }

  private void goTo(int target, Frame frame) {
    Term before = target <= place ? visits.get(target) : null;
    if (before != null
        && (++turns > MOST_TURNS || !frame.route().follows(before, frame.route().condition()))) {
      throw new Refusal("it has a loop").at(machine.lineOf(code, target));
    }
    waiting.computeIfAbsent(target, first -> new ArrayList<>()).add(frame);
  }
}

package dev.weir.engine.catalyst.lift.jvm;

import dev.weir.engine.catalyst.lift.terms.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A method's variables and stack, on one route. A long or a double is one entry of the stack. */
final class Frame {
  private final Route route;
  private final Value[] locals;
  private final List<Value> stack;

  Frame(Route route, int slots) {
    this(route, new Value[slots], new ArrayList<>());
    Arrays.fill(locals, Null.VALUE);
  }

  private Frame(Route route, Value[] locals, List<Value> stack) {
    this.route = route;
    this.locals = locals;
    this.stack = stack;
  }

  static int slotsOf(Value value) {
    return value instanceof Value.Plain plain
        ? plain.term().type().defaultSize() / Integer.BYTES
        : 1;
  }

  /** Joins those that parted last first, which gives the conditions as they were written. */
  static Frame join(List<Frame> frames) {
    while (frames.size() > 1) {
      int first = 0;
      int second = 1;
      int most = -1;
      for (int one = 0; one < frames.size(); one++) {
        for (int other = one + 1; other < frames.size(); other++) {
          int shared = frames.get(one).route.conditionsSharedWith(frames.get(other).route);
          if (shared >= most) {
            first = one;
            second = other;
            most = shared;
          }
        }
      }
      frames.get(first).join(frames.remove(second));
    }
    return frames.get(0);
  }

  private void join(Frame other) {
    Term own = route.join(other.route);
    Arrays.setAll(locals, slot -> Value.choose(own, locals[slot], other.locals[slot]));
    for (int place = 0; place < stack.size(); place++) {
      stack.set(place, Value.choose(own, stack.get(place), other.stack.get(place)));
    }
  }

  Frame where(Term test) {
    return new Frame(route.where(test), locals.clone(), new ArrayList<>(stack));
  }

  Frame returning(Value result) {
    return new Frame(route, new Value[0], new ArrayList<>(List.of(result)));
  }

  Route route() {
    return route;
  }

  Value local(int slot) {
    return locals[slot];
  }

  void setLocal(int slot, Value value) {
    locals[slot] = value;
  }

  Optional<Value> top() {
    return stack.isEmpty() ? Optional.empty() : Optional.of(stack.getLast());
  }

  void push(Value value) {
    stack.add(value);
  }

  void push(Term primitive) {
    push(Value.of(primitive));
  }

  Value pop() {
    return stack.removeLast();
  }

  /** Returns them in the order in which they were pushed. */
  List<Value> pop(int count) {
    List<Value> top = stack.subList(stack.size() - count, stack.size());
    List<Value> values = List.copyOf(top);
    top.clear();
    return values;
  }

  List<Value> popSlots(int slots) {
    int count = 0;
    for (int left = slots; left > 0; left -= slotsOf(stack.get(stack.size() - count))) {
      count++;
    }
    return pop(count);
  }

  /** Copies the top slots to beneath some more. */
  void duplicate(int slots, int beneath) {
    List<Value> top = popSlots(slots);
    List<Value> skipped = popSlots(beneath);
    stack.addAll(top);
    stack.addAll(skipped);
    stack.addAll(top);
  }
}

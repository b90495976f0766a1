import type * as Syntax from "acorn";
import { elementOf, fromWord, toWord } from "./arrays.ts";
import type { Context } from "./context.ts";
import type { Bind, Expressions } from "./expressions.ts";
import { beyond, Exit, either, type Flow, GOES_ON, inSequence, STOPS } from "./jumps.ts";
import { listed } from "./members.ts";
import { computed, INTEGER, type Numeric, truth } from "./numbers.ts";
import { slotWith } from "./slots.ts";
import { assignedIn, shadowedBy } from "./source.ts";
import { isCounted, isHarmless, unsupported } from "./syntax.ts";
import { inLoop, merge } from "./unassigned.ts";
import { type Aggregate, fixed, Scope, UNDEFINED, type Value } from "./values.ts";

type Statement = Syntax.Statement;

interface Loop {
  readonly test: () => Numeric;
  readonly body: () => Flow;
  readonly update?: () => void;
  /** Whether it ends whatever values it meets. */
  readonly isCounted: boolean;
}

/** Binds new names. One that nothing in `region` assigns to needs no variable. */
export function declarer(context: Context, scope: Scope, region: Syntax.Node, isConstant = false): Bind {
  return (target, value) => {
    const { name } = target as Syntax.Identifier;
    const changes = !isConstant && assignedIn(region).has(name);
    scope.bind(name, changes ? slotWith(context, context.keyOf(target), target, value) : fixed(value));
  };
}

/** Translates the statements of one inlined call. */
export class Statements {
  private readonly context: Context;
  private readonly expressions: Expressions;
  private readonly hoisted: ReadonlySet<string>;
  private readonly onReturn: (value: Value) => void;
  /** From the function's own inwards. */
  private readonly exits: Exit[];

  constructor(
    context: Context,
    expressions: Expressions,
    hoisted: ReadonlySet<string>,
    onReturn: (value: Value) => void,
  ) {
    this.context = context;
    this.expressions = expressions;
    this.hoisted = hoisted;
    this.onReturn = onReturn;
    this.exits = [new Exit(context.builder, "return")];
  }

  /** The function's whole body. */
  body(statements: readonly Statement[], scope: Scope, region: Syntax.Node): Flow {
    const flow = this.block(statements, scope, region);
    this.context.unassigned = merge(this.context.unassigned, this.exits[0].unassigned);
    return flow;
  }

  /** `region` has all the code that can see the block's names. */
  private block(statements: readonly Statement[], scope: Scope, region: Syntax.Node): Flow {
    for (const node of statements) {
      if (node.type === "FunctionDeclaration")
        scope.bind(node.id.name, fixed({ kind: "function", source: this.context.frame.source, node, scope }));
    }
    return inSequence(
      this.context.builder,
      statements.map((node) => () => this.statement(node, scope, region)),
    );
  }

  private statement(node: Statement, scope: Scope, region: Syntax.Node = node, labels: string[] = []): Flow {
    this.context.budget.enter(node);
    return this.context.budget.leave(this.statementByType(node, scope, region, labels));
  }

  private statementByType(node: Statement, scope: Scope, region: Syntax.Node, labels: string[]): Flow {
    const { context, expressions } = this;
    switch (node.type) {
      case "EmptyStatement":
      case "DebuggerStatement":
      case "FunctionDeclaration":
        return GOES_ON;
      case "ExpressionStatement":
        expressions.effect(node.expression, scope);
        return GOES_ON;
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) {
          if (init || node.kind !== "var")
            this.declare(node, id, init ? expressions.value(init, scope) : UNDEFINED, scope, region);
        }
        return GOES_ON;
      case "BlockStatement":
        return this.block(node.body, new Scope(scope), node);
      case "IfStatement": {
        const side = (body?: Statement | null) => () => (body ? this.statement(body, scope) : GOES_ON);
        return this.branch(expressions.condition(node.test, scope), side(node.consequent), side(node.alternate));
      }
      case "SwitchStatement":
        return this.within("break", labels, () => this.cases(node, scope));
      case "LabeledStatement": {
        const named = [...labels, node.label.name];
        return this.within("label", named, () => this.statement(node.body, scope, region, named));
      }
      case "ForStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        return this.conditionalLoop(node, scope, labels);
      case "ForOfStatement":
        return this.forOf(node, scope, labels);
      case "BreakStatement":
      case "ContinueStatement": {
        const kind = node.type === "ContinueStatement" ? "continue" : node.label ? "label" : "break";
        return this.jump(
          this.exits.findLastIndex(
            (exit) => exit.kind === kind && (!node.label || exit.labels.includes(node.label.name)),
          ),
        );
      }
      case "ReturnStatement":
        this.onReturn(node.argument ? expressions.value(node.argument, scope) : UNDEFINED);
        return this.jump(0);
      case "ThrowStatement":
        return this.raise(node, scope);
      default:
        return context.refuse(node, unsupported(node));
    }
  }

  private declare(
    { kind }: Syntax.VariableDeclaration,
    pattern: Syntax.Pattern,
    value: Value,
    scope: Scope,
    region: Syntax.Node,
  ): void {
    const fresh = declarer(this.context, scope, region, kind === "const");
    // A `var` that may change has had its place since the function began.
    const bind: Bind = (target, part) => {
      const isHoisted = kind === "var" && this.hoisted.has((target as Syntax.Identifier).name);
      (isHoisted ? this.expressions.assigner(scope) : fresh)(target, part);
    };
    this.expressions.destructure(pattern, value, scope, bind);
  }

  private branch(condition: Numeric, ...sides: [() => Flow, () => Flow]): Flow {
    let flow = STOPS;
    const [first, second] = sides.map((side) => () => {
      flow = either(flow, side());
    });
    this.expressions.branch(condition, first, second);
    return flow;
  }

  private within(kind: Exit["kind"], labels: readonly string[], body: (exit: Exit) => Flow): Flow {
    const exit = new Exit(this.context.builder, kind, labels);
    this.exits.push(exit);
    const flow = body(exit);
    this.exits.pop();
    this.context.unassigned = merge(this.context.unassigned, exit.unassigned);
    return beyond(exit, flow);
  }

  private jump(level: number): Flow {
    for (const exit of this.exits.slice(level)) exit.isTaken.set(true);
    const target = this.exits[level];
    target.unassigned = merge(target.unassigned, this.context.unassigned);
    this.context.unassigned = "unreachable";
    return { exits: [target], goesOn: false };
  }

  private cases(node: Syntax.SwitchStatement, scope: Scope): Flow {
    const { context, expressions } = this;
    const { builder, numbers } = context;
    const subject = expressions.value(node.discriminant, scope);
    const fallback = node.cases.findIndex(({ test }) => !test);
    const unmatched = fallback < 0 ? node.cases.length : fallback;
    const match = builder.variable(builder.constant("int32", unmatched));
    const neverMatch = new Set<number>();
    for (const [at, { test }] of node.cases.entries()) {
      if (!test) continue;
      const isOpen = match.get().eq(unmatched);
      const compare = (): void => {
        const isEqual = expressions.binary("===", subject, expressions.value(test, scope), test) as Numeric;
        if (isEqual.literal === false) neverMatch.add(at);
        match.set(isOpen.and(numbers.truthOf(isEqual)).select(at, match.get()));
      };
      if (isHarmless(test)) compare();
      else expressions.branch(truth(isOpen), compare);
    }
    const start = match.get();
    // The cases share one scope, but each is a branch of its own on the device.
    const shared = new Scope(scope);
    for (const name of shadowedBy(node)) {
      const refuse = () =>
        context.refuse(node, `"${name}" is used outside the case that declares it. Declare it before the switch.`);
      shared.bind(name, { get: refuse, set: refuse });
    }
    let fallsThrough = false;
    const steps = node.cases.map(({ consequent }, at) => (): Flow => {
      // A minifier may have taken the declarations out of a case that cannot run.
      if (neverMatch.has(at) && !fallsThrough) return GOES_ON;
      const run = (): Flow => {
        const flow = this.block(consequent, new Scope(shared), node);
        fallsThrough = flow.goesOn;
        return flow;
      };
      // With a default, whatever gets as far as the last case runs it.
      return fallback >= 0 && at === node.cases.length - 1
        ? run()
        : this.branch(truth(start.le(at)), run, () => GOES_ON);
    });
    return inSequence(builder, steps);
  }

  private conditionalLoop(
    node: Syntax.ForStatement | Syntax.WhileStatement | Syntax.DoWhileStatement,
    outer: Scope,
    labels: string[],
  ): Flow {
    const { context, expressions } = this;
    const { builder, numbers } = context;
    const scope = new Scope(outer);
    const test = (): Numeric => (node.test ? expressions.condition(node.test, scope) : numbers.literal(true));
    const body = (): Flow => this.statement(node.body, scope);
    if (node.type === "WhileStatement") return this.loop(node, labels, { test, body, isCounted: false });
    if (node.type === "DoWhileStatement") {
      const again = builder.variable(builder.constant("bool", true));
      return this.loop(node, labels, {
        test: () => truth(again.get()),
        body,
        update: () => again.set(numbers.truthOf(test())),
        isCounted: false,
      });
    }
    const { init, update } = node;
    if (init?.type === "VariableDeclaration") this.statement(init, init.kind === "var" ? outer : scope, node);
    else if (init) expressions.effect(init, scope);
    return this.loop(node, labels, {
      test,
      body,
      update: () => update && expressions.effect(update, scope),
      isCounted: isCounted(node),
    });
  }

  private forOf(node: Syntax.ForOfStatement, outer: Scope, labels: string[]): Flow {
    const { context, expressions } = this;
    const { builder, numbers, frame } = context;
    const list = expressions.value(node.right, outer);
    const round = (item: Value): Flow => {
      const [scope, { left }] = [new Scope(outer), node];
      if (left.type === "VariableDeclaration") this.declare(left, left.declarations[0].id, item, scope, node);
      else expressions.destructure(left, item, scope, expressions.assigner(scope));
      return this.statement(node.body, scope);
    };
    if (list.kind === "array") {
      const at = builder.variable(builder.constant("int64", 0));
      return this.loop(node, labels, {
        test: () => truth(at.get().lt(numbers.as("int64", list.length))),
        body: () => round(elementOf(context, list, [computed(at.get(), INTEGER)], node.right).get()),
        update: () => at.set(at.get().add(1)),
        isCounted: true,
      });
    }
    // A tuple's items may differ in type, so each gets its own copy of the body.
    const items = listed(context, list, node.right);
    const steps = items.map((item, at) => (): Flow => {
      context.frame = { ...frame, path: `${frame.path}/${node.start}#${at}` };
      // An earlier round may have changed the item.
      return this.within("continue", labels, () => round((list as Aggregate).fields.get(String(at))?.get() ?? item));
    });
    const flow = this.within("break", labels, () => inSequence(builder, steps));
    context.frame = frame;
    return flow;
  }

  private loop(node: Syntax.Node, labels: readonly string[], { test, body, update, isCounted }: Loop): Flow {
    const { context } = this;
    const { builder, facts, numbers } = context;
    const key = context.keyOf(node, " has a barrier");
    return this.within("break", labels, ({ isTaken }) => {
      let [flow, isEndless] = [GOES_ON, false];
      const barriersBefore = context.barriers;
      let atEnd = inLoop(context.unassigned);
      context.unassigned = atEnd;
      // A throw may be what guards a loop's bound.
      const ignoresFailure = (isCounted && !facts.get("throws")) || facts.get(key);
      const goesOn = () => {
        // A failed thread computes with zeros, on which the loop might never end. But it must not leave its group behind.
        const mayRun = ignoresFailure ? isTaken.get().not() : isTaken.get().not().and(context.isSound);
        const holds = builder.variable(builder.constant("bool", false));
        builder.if(mayRun, () => {
          const condition = test();
          isEndless = condition.literal === true;
          atEnd = isEndless ? "unreachable" : context.unassigned;
          holds.set(numbers.truthOf(condition));
        });
        return holds.get();
      };
      builder.isOpenEnded = true;
      builder.while(goesOn, () => {
        flow = this.within("continue", labels, body);
        builder.if(isTaken.get().not(), () => update?.());
      });
      context.unassigned = atEnd;
      if (context.barriers > barriersBefore) facts.learn(key, true);
      return { exits: flow.exits, goesOn: !isEndless };
    });
  }

  private raise(node: Syntax.ThrowStatement, scope: Scope): Flow {
    const { context, expressions } = this;
    const { argument } = node;
    const isError =
      (argument.type === "NewExpression" || argument.type === "CallExpression") &&
      /Error$/.test(context.frame.source.textOf(argument.callee));
    const message = (isError ? argument.arguments[0] : argument) as Syntax.Expression | undefined;
    const parts = message
      ? expressions.textParts(expressions.value(message, scope), message)
      : ["an error was thrown."];
    const shown = parts.filter((part) => typeof part !== "string");
    if (shown.length > 2) context.refuse(argument, "An error's message can have two numbers in it at most.");
    // Only text and dtypes, so that the explanation keeps no code alive.
    const pieces = parts.map((part) => (typeof part === "string" ? part : { dtype: part.type.dtype }));
    const explain = (...words: bigint[]): string =>
      pieces
        .map((piece) => (typeof piece === "string" ? piece : fromWord(words.shift() as bigint, piece.dtype)))
        .join("");
    context.fail(
      node,
      explain,
      shown.map((number) => toWord(context.numbers.as(number.type.dtype, number))),
    );
    context.facts.learn("throws", true);
    context.unassigned = "unreachable";
    return STOPS;
  }
}

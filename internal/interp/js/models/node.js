// util.: callbackify inherits deprecate
// async_hooks.: AsyncLocalStorage
// timers/promises. timers.promises.: setInterval=ticks setImmediate=soon scheduler.wait=wait scheduler.yield=soon
// %: pipe pipeline captureRejection AbortController

const wait = (delay) => new Promise((resolve) => setTimeout(resolve, delay));

function pipe(chunks, destination) {
  for (const chunk of chunks) destination.write(chunk);
  destination.end();
  return destination;
}

class Signal {
  aborted = false;
  listeners = [];
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
  addEventListener(event, listener) { this.listeners.push(listener); }
  removeEventListener(event, listener) { this.listeners = this.listeners.filter((other) => other !== listener); }
}

module.exports = {
  AbortController: class {
    signal = new Signal();
    abort(reason = Object.assign(new Error('aborted'), { name: 'AbortError' })) {
      const { signal } = this;
      if (signal.aborted) return;
      signal.aborted = true;
      signal.reason = reason;
      signal.onabort?.({ target: signal });
      for (const listener of signal.listeners) listener({ target: signal });
    }
  },
  captureRejection(emitter, listener, ...args) {
    Promise.resolve(listener(...args)).catch((error) => emitter.emit('error', error));
  },
  callbackify: (work) => function (...args) {
    const callback = args.pop();
    work.apply(this, args).then((value) => callback(null, value), callback);
  },
  inherits(Derived, Base) {
    Derived.super_ = Base;
    Object.setPrototypeOf(Derived.prototype, Base.prototype);
  },
  deprecate: (work) => work,
  // The outermost store stays when run returns, for the work that goes on after that.
  AsyncLocalStorage: class {
    run(store, work, ...args) {
      const outer = this.store;
      this.store = store;
      try {
        return work(...args);
      } finally {
        this.store = outer ?? store;
      }
    }
    exit(work, ...args) { return this.run(undefined, work, ...args); }
    enterWith(store) { this.store = store; }
    disable() { this.store = undefined; }
    getStore() { return this.store; }
  },
  wait,
  soon: async (value) => value,
  async *ticks(delay, value) {
    while (true) {
      await wait(delay);
      yield value;
    }
  },
  pipe,
  pipeline: (chunks, destination) => new Promise((resolve, reject) => {
    pipe(chunks, destination.on('finish', () => resolve()).on('error', reject));
  }),
};

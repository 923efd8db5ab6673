exports.handler = async () => ({ Data: { Result: 3 } });

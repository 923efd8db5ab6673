export const onEvent = async (event: { LogicalResourceId: string }) => {
  console.log(event.LogicalResourceId);
  return { PhysicalResourceId: 'greeting', IsComplete: true };
};

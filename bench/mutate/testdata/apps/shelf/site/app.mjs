export const mounts = () => ({});
export const api = ({ path }) => (path === '/api/loans' ? { json: { count: 3 } } : undefined);

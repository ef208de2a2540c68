module.exports = () => {
  throw new Error('the database is down');
};
